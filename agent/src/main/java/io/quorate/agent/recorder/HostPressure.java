package io.quorate.agent.recorder;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Linux's counts of the ways in which a process is kept from running. Elsewhere they stay at 0.
 *
 * @param queuedMillis how long the calling thread has waited for a CPU
 */
record HostPressure(long throttledMillis, long queuedMillis, long majorFaults) {
    private static final Pattern CGROUP = Pattern.compile("(?m)^0::(/.*)$");
    private static final Pattern THROTTLED = Pattern.compile("throttled_usec (\\d{1,18})");
    private static final Pattern QUEUED = Pattern.compile("^\\d+ (\\d{1,18})");
    private static final Pattern FAULTS = Pattern.compile("\\) (?:\\S+ ){9}(\\d{1,18})");
    private static final int SWAPPING_FAULTS = 50;

    static HostPressure read() {
        Matcher group = CGROUP.matcher(text("/proc/self/cgroup"));
        String cpu = group.find() ? text("/sys/fs/cgroup" + group.group(1) + "/cpu.stat") : "";
        return new HostPressure(
                number(THROTTLED, cpu) / 1000,
                number(QUEUED, text("/proc/thread-self/schedstat")) / 1_000_000,
                number(FAULTS, text("/proc/self/stat")));
    }

    /** What accounts for a stall since {@code before}. */
    String explain(HostPressure before, long stallMillis) {
        if ((throttledMillis - before.throttledMillis) * 2 > stallMillis) {
            return "throttled by its CPU limit";
        }
        if (majorFaults - before.majorFaults >= SWAPPING_FAULTS) {
            return "waiting for " + (majorFaults - before.majorFaults) + " pages from disk, as with swap";
        }
        return (queuedMillis - before.queuedMillis) * 2 > stallMillis
                ? "waiting for a CPU"
                : "no collection, CPU shortage or paging: the process or its VM was frozen";
    }

    private static long number(Pattern pattern, String text) {
        Matcher found = pattern.matcher(text);
        return found.find() ? Long.parseLong(found.group(1)) : 0;
    }

    private static String text(String file) {
        try {
            return Files.readString(Path.of(file));
        } catch (IOException e) {
            return "";
        }
    }
}
