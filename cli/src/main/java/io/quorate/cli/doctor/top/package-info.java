/** {@code quorate top}. A background thread asks the cluster, so that keys and resizes are answered at once. */
package io.quorate.cli.doctor.top;
