package io.quorate.cli.doctor.logs;

import io.quorate.cli.doctor.evidence.Span;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Tells which GC logs without dates one JVM wrote. It goes on in a new file when one is full, as its successor does. */
final class Jvms {
    /** A JVM numbers the files that it is done with upwards, and writes to the one without a number. */
    static final Comparator<Path> OLDEST_FILE_FIRST = Comparator.comparingInt(Jvms::number);

    private static final Pattern NUMBERED = Pattern.compile("\\.(\\d{1,4})(\\.gz)?$");

    /** A file that starts within this uptime is its JVM's first. */
    private static final long FIRST_LINE_MILLIS = 5000;

    private Jvms() {}

    private static int number(Path file) {
        Matcher suffix = NUMBERED.matcher(file.toString());
        return suffix.find() ? Integer.parseInt(suffix.group(1)) : Integer.MAX_VALUE;
    }

    /** The runs of each JVM, the latest JVM first. {@code runs} are oldest first, but for numbers that have wrapped. */
    static List<List<GcRun>> latestFirst(List<GcRun> runs) {
        List<List<GcRun>> jvms = new ArrayList<>();
        for (int i = runs.size() - 1; i >= 0; i--) {
            GcRun run = runs.get(i);
            if (jvms.isEmpty() || !jvms.get(jvms.size() - 1).stream().allMatch(later -> mayShareJvm(run, later))) {
                jvms.add(new ArrayList<>());
            }
            jvms.get(jvms.size() - 1).add(run);
        }
        return jvms;
    }

    private static boolean mayShareJvm(GcRun run, GcRun later) {
        Span own = run.span();
        Span other = later.span();
        return own == null
                || other == null
                || (other.fromMillis() > FIRST_LINE_MILLIS && own.overlapMillis(other) <= GcRun.DISORDER_MILLIS);
    }
}
