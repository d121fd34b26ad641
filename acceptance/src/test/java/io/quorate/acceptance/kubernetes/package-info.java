/** The chart and {@code quorate kube}, on a real control plane with a stand-in for the kubelet. It needs root. */
package io.quorate.acceptance.kubernetes;
