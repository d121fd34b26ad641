package io.quorate.sim;

import java.util.PriorityQueue;
import java.util.function.BooleanSupplier;

/** Simulated time, in microseconds. Tasks that are due together run in the order in which they were added. */
final class Agenda {
    private static final int MAX_STEPS_PER_MILLI = 50_000;

    private record Entry(long at, long order, Runnable task) implements Comparable<Entry> {
        @Override
        public int compareTo(Entry other) {
            return at != other.at ? Long.compare(at, other.at) : Long.compare(order, other.order);
        }
    }

    private final PriorityQueue<Entry> entries = new PriorityQueue<>();
    private long now = 1_000_000;
    private long added;
    private long steps;
    private int stepsThisMilli;

    long micros() {
        return now;
    }

    long millis() {
        return now / 1000;
    }

    long steps() {
        return steps;
    }

    void at(long micros, Runnable task) {
        entries.add(new Entry(Math.max(now, micros), added++, task));
    }

    void afterMillis(long millis, Runnable task) {
        at(now + millis * 1000, task);
    }

    void run(long millis) {
        long end = now + millis * 1000;
        while (!entries.isEmpty() && entries.peek().at <= end) {
            Entry next = entries.remove();
            stepsThisMilli = next.at / 1000 == millis() ? stepsThisMilli + 1 : 0;
            if (stepsThisMilli > MAX_STEPS_PER_MILLI) {
                throw new Violation("I7 progress: the nodes are spinning");
            }
            now = next.at;
            steps++;
            next.task.run();
        }
        now = end;
    }

    /** Returns whether the condition came true in time. */
    boolean runUntil(long limitMillis, BooleanSupplier condition) {
        long start = millis();
        while (!condition.getAsBoolean()) {
            if (millis() - start >= limitMillis) {
                return false;
            }
            run(Math.max(1, Math.min(50, (millis() - start) / 10)));
        }
        return true;
    }
}
