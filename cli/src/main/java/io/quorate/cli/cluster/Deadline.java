package io.quorate.cli.cluster;

import java.time.Duration;

/** The end of a wait, and the pace at which the wait looks again. */
public record Deadline(long nanos) {
    private static final long PAUSE_MILLIS = 100;

    public static Deadline after(Duration timeout) {
        return new Deadline(System.nanoTime() + timeout.toNanos());
    }

    public boolean passed() {
        return System.nanoTime() - nanos >= 0;
    }

    /** Sleeps until it is time to look again, and returns true; or returns false if the time is up. */
    public boolean pause() throws InterruptedException {
        if (passed()) {
            return false;
        }
        Thread.sleep(PAUSE_MILLIS);
        return true;
    }
}
