package io.quorate.cli.doctor.logs;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the pauses out of a JVM's GC log: unified logging and Java 8's format, for every HotSpot collector. */
public final class GcLog {
    static final int MAX_RUNS = 256;

    private static final String DECIMAL = "(\\d{1,9})[.,](\\d{1,9})";
    private static final String SIZE = "(\\d{1,12})(?:[.,]\\d{1,3})?([BKMG])";
    private static final Pattern PAUSE = Pattern.compile("GC\\(\\d+\\) (?:[YyOo]: )?(Pause [\\w ().:-]{1,120}?)(?: "
            + SIZE + "->" + SIZE + "\\(" + SIZE + "\\))? " + DECIMAL + "ms");
    private static final Pattern ALLOCATION_STALL =
            Pattern.compile("Allocation Stall \\(.{0,200}\\) " + DECIMAL + "ms");
    private static final Pattern CYCLE = Pattern.compile("->" + SIZE + "\\((\\d{1,3})%\\)");
    private static final Pattern CAPACITY = Pattern.compile("(?:Heap )?Max Capacity: " + SIZE);
    private static final Pattern OLD_CAUSE =
            Pattern.compile("\\[((?:Full )?GC[a-z -]{0,12}(?:\\([\\w .]{1,60}(?:\\(\\))?\\))?)");
    private static final Pattern OLD_SECONDS = Pattern.compile(", " + DECIMAL + " secs]");
    private static final Pattern OLD_HEAP = Pattern.compile("->" + SIZE + "\\(" + SIZE + "\\)");
    private static final Pattern OLD_MAX_HEAP = Pattern.compile("-XX:MaxHeapSize=(\\d{1,15})");
    private static final Pattern OLD_GENERATION =
            Pattern.compile("\\[(?:Metaspace|PSPermGen|Perm ?|CMS Perm ?): [^\\]]*]");
    private static final Map<String, String> OLD_COLLECTORS = Map.of(
            "UseG1GC",
            "G1",
            "G1 Evacuation",
            "G1",
            "UseParallelGC",
            "Parallel",
            "PSYoungGen",
            "Parallel",
            "UseSerialGC",
            "Serial",
            "DefNew",
            "Serial",
            "UseConcMarkSweepGC",
            "CMS",
            "ParNew",
            "CMS");

    private final List<GcRun> runs = new ArrayList<>();
    private GcRun run = new GcRun();
    /** Java 8 may write one collection over several lines. */
    private @Nullable GcLine unfinished;

    /** The runs of the JVM that the file covers, oldest first; none if it is not a GC log. */
    public static List<GcRun> read(Path file) throws IOException {
        GcLog log = new GcLog();
        try (Lines lines = Lines.open(file)) {
            for (String line = lines.next(); line != null; line = lines.next()) {
                log.read(line);
            }
        }
        return log.finish();
    }

    void read(String text) {
        GcLine line = GcLine.parse(text);
        if (line == null) {
            untimed(text);
            return;
        }
        if (run.startsAfresh(line)) {
            nextRun();
        }
        run.seen(line);
        if (line.unified()) {
            unified(line);
        } else if (line.text().startsWith("[Full GC") || isOldPause(line.text())) {
            unfinished = line;
            oldPause(line.text());
        } else if (!line.text().startsWith("[GC") && !line.text().startsWith("[CMS-")) {
            oldPause(line.text());
        }
    }

    private static boolean isOldPause(String text) {
        return text.startsWith("[GC") && !text.startsWith("[GC concurrent");
    }

    List<GcRun> finish() {
        nextRun();
        return List.copyOf(runs);
    }

    private void nextRun() {
        run.finish();
        if (run.isGcLog()) {
            if (runs.size() == MAX_RUNS) {
                runs.remove(0);
            }
            runs.add(run);
        }
        run = new GcRun();
        unfinished = null;
    }

    private void unified(GcLine line) {
        String text = line.text();
        if (text.startsWith("Using ")) {
            run.collector(text.contains("Z Garbage") ? "ZGC" : word(text.substring("Using ".length())));
        } else if (text.endsWith("ms") && text.contains("Pause ")) {
            Matcher pause = PAUSE.matcher(text);
            if (pause.matches()) {
                if (pause.group(4) != null) {
                    run.heap(bytes(pause, 4), bytes(pause, 6));
                }
                run.pause(line, pause.group(1), micros(pause, 8, 1000));
            }
        } else if (text.startsWith("Allocation Stall")) {
            Matcher stall = ALLOCATION_STALL.matcher(text);
            if (stall.matches()) {
                run.pause(line, "Allocation Stall", micros(stall, 1, 1000));
            }
        } else if (text.contains(" Collection (")) {
            Matcher cycle = CYCLE.matcher(text);
            if (cycle.find()) {
                run.heap(bytes(cycle, 1), 0);
            }
        } else if (text.contains("Max Capacity: ")) {
            Matcher capacity = CAPACITY.matcher(text);
            if (capacity.find()) {
                run.maxHeap(bytes(capacity, 1));
            }
        }
    }

    private static String word(String text) {
        return text.matches("[\\w ]{1,30}") ? text : "";
    }

    private void untimed(String text) {
        if (text.startsWith("CommandLine flags:")) {
            nextRun();
            nameOldCollector(text);
            Matcher max = OLD_MAX_HEAP.matcher(text);
            if (max.find()) {
                run.maxHeap(Long.parseLong(max.group(1)));
            }
        } else if (text.startsWith("   [Eden: ")) {
            oldHeap(text);
        } else if (unfinished != null) {
            oldPause(text);
        }
    }

    /** The total is the last duration before the CPU times; generations print their own before it. */
    private void oldPause(String text) {
        GcLine start = unfinished;
        int times = text.indexOf("[Times:");
        String body = times < 0 ? text : text.substring(0, times);
        if (start == null || !body.stripTrailing().endsWith("secs]") || body.contains("CMS-concurrent")) {
            return;
        }
        long micros = -1;
        for (Matcher seconds = OLD_SECONDS.matcher(body); seconds.find(); ) {
            micros = micros(seconds, 1, 1_000_000);
        }
        Matcher cause = OLD_CAUSE.matcher(start.text());
        if (micros >= 0 && cause.lookingAt()) {
            nameOldCollector(start.text());
            oldHeap(body);
            run.pause(start, cause.group(1).strip(), micros);
            unfinished = null;
        }
    }

    private void oldHeap(String text) {
        for (Matcher heap = OLD_HEAP.matcher(OLD_GENERATION.matcher(text).replaceAll("")); heap.find(); ) {
            run.heap(bytes(heap, 1), bytes(heap, 3));
        }
    }

    private void nameOldCollector(String text) {
        OLD_COLLECTORS.forEach((sign, name) -> {
            if (run.collector().isEmpty() && text.contains(sign)) {
                run.collector(name);
            }
        });
    }

    private static long bytes(Matcher size, int group) {
        long count = Math.min(Long.parseLong(size.group(group)), Integer.MAX_VALUE);
        return count << (10 * "BKMG".indexOf(size.group(group + 1)));
    }

    private static long micros(Matcher decimal, int group, long perUnit) {
        return Math.round(Double.parseDouble(decimal.group(group) + "." + decimal.group(group + 1)) * perUnit);
    }
}
