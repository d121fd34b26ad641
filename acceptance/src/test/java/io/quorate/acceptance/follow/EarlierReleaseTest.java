package io.quorate.acceptance.follow;

import static io.quorate.acceptance.harness.Implementation.QUORATE;
import static io.quorate.acceptance.harness.Implementation.QUORATE_RELEASED;
import static org.assertj.core.api.Assertions.assertThat;

import io.quorate.acceptance.harness.Child;
import io.quorate.acceptance.harness.Cli;
import io.quorate.acceptance.harness.Clients;
import io.quorate.acceptance.harness.Ensemble;
import io.quorate.acceptance.harness.Harness;
import io.quorate.acceptance.harness.Implementation;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Backups and release 0.1.0. */
@Tag("faults")
class EarlierReleaseTest {
    @RegisterExtension
    final Harness harness = new Harness();

    @Test
    void itsNodesCannotBeFollowedAndDoNotTellKinds() throws Exception {
        Ensemble ensemble = harness.ensemble(QUORATE_RELEASED).start();
        Clients.create(ensemble.client(), "/app", "");
        Cli cli = ensemble.cli();

        assertThat(cli.run("backup", "--follow", "store").assertExit(2).err()).contains("0.1.0", "--from ZOO_CFG");
        assertThat(cli.run("export", "/app").assertExit(0).err()).contains("1 znode taken for persistent");
    }

    @Test
    void itRestoresANewArchive() throws Exception {
        Ensemble ensemble = harness.ensemble(QUORATE).start();
        Clients.create(ensemble.client(), "/app", "kept");
        Cli cli = ensemble.cli();
        String archive = cli.home().resolve("backup.tar.gz").toString();
        String restored = harness.folder().toString();
        cli.run("backup", archive).assertExit(0);

        released("restore", archive, "1=" + restored, "--yes");

        assertThat(released("inspect", "tree", restored)).contains("/app");
    }

    private String released(String... arguments) {
        ProcessBuilder command = QUORATE_RELEASED.launcher(Implementation.LIGHT_JVM, List.of(arguments));
        command.environment().put("QUORATE_HOME", harness.folder().toString());
        return Child.output(command);
    }
}
