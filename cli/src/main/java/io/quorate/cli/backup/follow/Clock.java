package io.quorate.cli.backup.follow;

import java.util.concurrent.TimeUnit;

/** The time, twice. */
public interface Clock {
    Clock SYSTEM = new Clock() {
        @Override
        public long tick() {
            return TimeUnit.NANOSECONDS.toMillis(System.nanoTime());
        }

        @Override
        public long wallMillis() {
            return System.currentTimeMillis();
        }
    };

    /** Milliseconds that never jump, for lengths of time. */
    long tick();

    long wallMillis();
}
