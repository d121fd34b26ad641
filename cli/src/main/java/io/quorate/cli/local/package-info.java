/** Throwaway clusters of real processes on this machine, and the demo. Imports the frame, {@code cluster} and {@code plan}. */
package io.quorate.cli.local;
