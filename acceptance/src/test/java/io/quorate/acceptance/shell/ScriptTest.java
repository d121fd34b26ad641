package io.quorate.acceptance.shell;

import static io.quorate.acceptance.harness.Implementation.APACHE;
import static org.assertj.core.api.Assertions.assertThat;

import io.quorate.acceptance.harness.Cli;
import io.quorate.acceptance.harness.Ensemble;
import io.quorate.acceptance.harness.Harness;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class ScriptTest {
    @RegisterExtension
    final Harness harness = new Harness();

    @Test
    void sharesASessionAndStopsAtTheFirstErrorWithItsStatus() throws Exception {
        Ensemble server = harness.ensemble(APACHE).start();
        Cli.Result piped = server.cli().input("""
                        \uFEFF# set-up\r
                        create /app\r

                          cd app
                        addauth digest ann:pw
                        create -e lock {"by":"ann"} auth::cdrwa
                        get lock
                        pwd
                        delete -r --yes /
                        create /never
                        """).run();
        assertThat(piped.assertExit(3).out()).isEqualTo("Created /app\nCreated /app/lock\n{\"by\":\"ann\"}\n/app\n");
        assertThat(piped.err()).contains("line 9 of standard input");
        assertThat(server.client().exists("/never", false)).isNull();
        assertThat(server.client().getChildren("/app", false)).isEmpty();

        Operator cli = harness.own(new Operator(server.connectString(), harness.folder()));
        Path script = harness.folder().resolve("script");
        Files.writeString(script, "connect " + server.connectString() + "/app\ncreate /in\nquit\nnonsense\n");
        cli.ok("shell", script.toString());
        assertThat(server.client().exists("/app/in", false)).isNotNull();
        assertThat(cli.feed("set /app -f -\nthe rest\n").assertExit(0).out()).startsWith("Set /app");
        assertThat(cli.ok("get", "/app")).isEqualTo("the rest\n");

        Files.writeString(script, "source " + script);
        assertThat(cli.run("shell", script.toString()).assertExit(2).err()).contains("16 deep");
        cli.feed("get 'open").assertExit(2);
        cli.feed("--json").assertExit(2);
        cli.feed("get /missing").assertExit(1);
        assertThat(cli.feed("addauth nonsense x").assertExit(1).err()).contains("rejected");
    }
}
