/** Throwaway clusters of real processes on this machine, and the demo. Imports the frame and {@code cluster}. */
package io.quorate.cli.local;
