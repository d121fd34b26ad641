/**
 * {@code quorate kube}: the engine's restarts and changes of members, for nodes that are the pods of a StatefulSet. Only
 * {@code KubeApi} uses the Kubernetes client, and it is loaded when a command runs. It runs on the command's thread, and
 * imports the frame, {@code cluster}, {@code operation}, {@code runner} and {@code member}.
 */
package io.quorate.cli.kube;
