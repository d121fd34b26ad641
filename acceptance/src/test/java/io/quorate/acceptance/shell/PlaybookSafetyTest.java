package io.quorate.acceptance.shell;

import static io.quorate.acceptance.harness.Implementation.QUORATE;
import static org.assertj.core.api.Assertions.assertThat;

import io.quorate.acceptance.harness.Cli;
import io.quorate.acceptance.harness.Ensemble;
import io.quorate.acceptance.harness.Harness;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class PlaybookSafetyTest {
    @RegisterExtension
    final Harness harness = new Harness();

    @Test
    @Tag("faults")
    void neitherCommandsNorScriptsPassTheGateWhileANodeIsDown() throws Exception {
        Ensemble ensemble = harness.ensemble(3, QUORATE).start();
        Cli cli = ensemble.cli();
        Files.writeString(cli.home().resolve("loop.yaml"), """
                name: loop
                steps:
                  - for-each: voters
                    steps: [{exec: 'echo "$QUORATE_NODE_ID" >>touched', timeout: 5s}]
                """);
        Files.writeString(
                cli.home().resolve("one.yaml"),
                "{name: one, steps: [{run: restart " + ensemble.leader().id() + "}]}");
        Path touched = cli.home().resolve("touched");

        cli.run("playbook", "run", "loop.yaml", "--yes").assertExit(0);
        assertThat(Files.readAllLines(touched))
                .hasSize(3)
                .endsWith("" + ensemble.leader().id());

        Files.delete(touched);
        int down = ensemble.followers().get(0).kill().id();
        cli.run("playbook", "run", "one.yaml", "--yes").assertExit(3);
        cli.run("playbook", "run", "loop.yaml", "--yes").assertExit(1);
        assertThat(Files.readAllLines(touched)).containsExactly("" + down);

        Files.writeString(cli.home().resolve("slow.yaml"), "{name: slow, steps: [{run: watch /, timeout: 1s}]}");
        assertThat(cli.run("playbook", "run", "slow.yaml", "--yes")
                        .assertExit(1)
                        .err())
                .contains("did not end within 1 s");
    }

    @Test
    void aResumeWaitsForTheScriptThatAKilledRunLeftBehind() throws Exception {
        Cli cli = harness.cli();
        Files.writeString(cli.home().resolve("slow.yaml"), """
                name: slow
                steps:
                  - exec: echo once >>marks
                  - exec: |
                      echo begun | tee -a marks
                      until [ -e go ] || [ ! -e slow.yaml ]; do sleep 0.05; done
                      echo ended >>marks
                """);
        Cli.Running first = cli.start("playbook", "run", "slow.yaml", "--yes").awaitOutput("  | begun");
        cli.run("playbook", "resume", "--yes").assertExit(3);
        first.signal("KILL");
        first.await();

        Cli.Running second = cli.start("playbook", "resume", "--yes").awaitOutput("Waiting for process");
        Files.createFile(cli.home().resolve("go"));
        second.await().assertExit(0);
        assertThat(Files.readAllLines(cli.home().resolve("marks")))
                .containsExactly("once", "begun", "ended", "begun", "ended");
    }
}
