package io.quorate.acceptance.shell;

import static org.assertj.core.api.Assertions.assertThat;

import io.quorate.acceptance.harness.Cli;
import io.quorate.acceptance.harness.Harness;
import io.quorate.acceptance.harness.Implementation;
import io.quorate.cli.output.Text;
import java.io.BufferedWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Times the recursive commands, each a process with a small heap. {@code -Dznodes=N} sets the size. */
@Tag("benchmark")
class BigTreeTest {
    private static final int ZNODES = Integer.getInteger("znodes", 1_000_000);
    private static final int FAN_OUT = 1000;

    /** On Apache a command may take longer than the harness usually waits. */
    private static final Duration LONGEST = Duration.ofMinutes(30);

    @RegisterExtension
    final Harness harness = new Harness();

    private final StringBuilder report = new StringBuilder("| Command | Time |\n|---|---|\n");
    private Cli cli;

    static List<Implementation> servers() {
        return List.of(Implementation.QUORATE, Implementation.APACHE);
    }

    @ParameterizedTest
    @MethodSource("servers")
    void handlesAMillionZnodesInASmallHeap(Implementation server) throws IOException {
        cli = harness.ensemble(server).plainJvm().jvm("-Xmx2g").start().cli().jvm("-Xmx48m");
        generate(cli.home().resolve("in.jsonl"));
        String all = Text.count(ZNODES, "znode");

        assertThat(timed("import --yes in.jsonl")).contains(all);
        assertThat(timed("find /big --count")).isEqualTo(ZNODES + "\n");
        assertThat(timed("du /big")).contains(Text.number(ZNODES));
        assertThat(timed("export /big -o out.jsonl")).contains(all);
        assertThat(timed("delete --recursive --yes /big")).contains(all);
        cli.run("stat", "/big").assertExit(1);

        Files.writeString(
                Path.of("target", "big-tree-" + server.name() + ".md"), all + " on " + server + "\n\n" + report);
    }

    private String timed(String command) {
        long start = System.nanoTime();
        String out = cli.start(command.split(" ")).await(LONGEST).assertExit(0).out();
        report.append("| `%s` | %s |\n".formatted(command, Text.duration(Duration.ofNanos(System.nanoTime() - start))));
        return out;
    }

    private static void generate(Path file) throws IOException {
        String data = Base64.getEncoder().encodeToString(new byte[100]);
        try (BufferedWriter out = Files.newBufferedWriter(file)) {
            for (int i = -1; i < ZNODES - 1; i++) {
                String path = i < 0 ? "" : "/d" + i / FAN_OUT + (i % FAN_OUT == 0 ? "" : "/node-" + i % FAN_OUT);
                out.write("{\"path\":\"/big" + path + "\",\"data\":\"" + data + "\"}\n");
            }
        }
    }
}
