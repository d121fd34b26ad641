package io.quorate.acceptance.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import io.quorate.acceptance.harness.Folders;
import io.quorate.acceptance.harness.Implementation;
import io.quorate.cli.context.Durations;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * The {@code bench.*} system properties.
 *
 * @param released the commit of an earlier Quorate that is measured too
 * @param rows names of rows and of groups
 * @param warmup of each new cluster
 * @param settle unmeasured load before each row
 * @param scale multiplies the large sizes, to try the rows quickly
 */
record Settings(
        List<Contender> servers,
        String released,
        Set<String> rows,
        Duration warmup,
        Duration settle,
        Duration duration,
        Duration churn,
        int repeats,
        double scale,
        Path output) {

    static Settings fromProperties() {
        Stream<Contender> named = list("servers", "quorate,apache,tuned,etcd").stream()
                .map(name -> Contender.valueOf(name.toUpperCase(Locale.ROOT)));
        Stream<Contender> released =
                Stream.ofNullable(property("released", null)).map(commit -> Contender.RELEASED);
        return new Settings(
                Stream.concat(named, released).distinct().toList(),
                property("released", Implementation.QUORATE_RELEASED.version()),
                new TreeSet<>(list("rows", "main,java,wide,backup,footprint,availability,pauses,crowds")),
                Durations.parse(property("warmup", "30s")),
                Durations.parse(property("settle", "2s")),
                Durations.parse(property("duration", "6s")),
                Durations.parse(property("churn", "30m")),
                Integer.parseInt(property("repeats", "3")),
                Double.parseDouble(property("scale", "1")),
                Folders.repository().resolve(property("output", "acceptance/target/benchmark.md")));
    }

    private static String property(String name, String otherwise) {
        return System.getProperty("bench." + name, otherwise);
    }

    private static List<String> list(String name, String otherwise) {
        return List.of(property(name, otherwise).strip().split("\\s*,\\s*"));
    }

    boolean includes(Row row) {
        return rows.contains(row.name()) || rows.contains(row.group());
    }

    void checkRowsExist(List<Scene> scenes) {
        Set<String> known = new TreeSet<>();
        scenes.forEach(scene -> scene.rows().forEach(row -> known.addAll(List.of(row.name(), row.group()))));
        assertThat(rows).as("bench.rows").isSubsetOf(known);
    }

    int scaled(int size) {
        return (int) Math.max(1, size * scale);
    }
}
