package io.quorate.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.quorate.cli.context.Durations;
import io.quorate.cli.context.Setting;
import io.quorate.cli.context.Target;
import io.quorate.cli.output.Console;
import io.quorate.cli.output.ExitCode;
import io.quorate.cli.output.Result;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FrameTest {
    private final ByteArrayOutputStream out = new ByteArrayOutputStream();
    private final ByteArrayOutputStream err = new ByteArrayOutputStream();

    @TempDir
    Path home;

    private Invocation invocation(boolean terminal, String input) {
        Console console = new Console(new ByteArrayInputStream(input.getBytes(UTF_8)), out, err, terminal, false);
        return new Invocation(console, Map.of("QUORATE_HOME", home.toString()));
    }

    private static List<String> words(String line) {
        return List.of(line.split(" ", -1));
    }

    private ExitCode run(String line) {
        return invocation(false, "").run(words(line));
    }

    private static Options options(String line) {
        return Parser.parse(words(line)).options();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "-s status:1 --json member list",
                "member --server=status:1 list --json",
                "--json member list -s status:1"
            })
    void globalOptionsGoAnywhere(String line) {
        assertThat(options(line))
                .isEqualTo(new Options(null, Map.of(Setting.SERVER, "status:1"), true, false, false, false));
    }

    @ParameterizedTest
    @CsvSource({
        "statsu,Did you mean stat",
        "status,no cluster was named",
        "status -s a:port,not a port number",
        "status --context none,no context named none",
        "status --context ../x,cannot name a context",
        "status --frob,quorate status --help",
        "-s,needs a value",
        "member,needs one of: list",
        "can-stop one,'one'",
        "restart,--rolling",
        "restart 1 --exec=,--exec is empty",
        "upgrade -s a --to 1 --exec true --rollback=,--rollback is empty",
        "restart 1 --timeout soon,length of time",
        "context set a,no cluster was named",
        "context set a -s b --token-file nowhere,nowhere is not a file",
        "local up --nodes 0,at least one voter"
    })
    void wrongUsageIsAShortMessage(String line, String words) {
        assertThat(run(line)).isEqualTo(ExitCode.USAGE);
        assertThat(err.toString(UTF_8)).startsWith("error: ").contains(words).doesNotContain("Exception");
        assertThat(out.size()).isZero();
    }

    @Test
    void helpNeedsNoRequiredArgument() {
        assertThat(run("member replace --help")).isEqualTo(ExitCode.OK);
        assertThat(out.toString(UTF_8)).contains("Usage: quorate member replace", "Example");
    }

    @Test
    void aContextsTokenGoesOnlyToItsOwnCluster() throws IOException {
        Path token = Files.writeString(home.resolve("token"), "sesame");
        assertThat(run("context set prod -s zk1,[::1]:2182/app --token-file " + token))
                .isEqualTo(ExitCode.OK);
        run("context use prod");
        Invocation invocation = invocation(false, "");

        Target current = invocation.target();
        assertThat(current.servers()).hasToString("[zk1:2181, [::1]:2182]");
        assertThat(current.chroot()).isEqualTo("/app");
        assertThat(current.secret(Setting.TOKEN_FILE)).isEqualTo("sesame");
        Options nested = options("status -s other").within(options("status --token-file " + token));
        assertThat(invocation.withOptions(nested).target().secret(Setting.TOKEN_FILE))
                .isNull();

        run("context delete prod");
        assertThat(invocation.contexts().current()).isNull();
    }

    @Test
    void aChangeNeedsAYes() throws IOException {
        Result plan = new Result.Message("the plan");
        Invocation script = invocation(false, "y\n");
        assertThatThrownBy(() -> script.confirm(plan, "Go?")).hasMessageContaining("no terminal");
        assertThat(script.withOptions(options("status --yes")).confirm(plan, "Go?"))
                .isTrue();
        assertThat(script.withOptions(options("status --yes --dry-run")).confirm(plan, "Go?"))
                .isFalse();
        assertThat(invocation(true, " Yes\r\n").confirm(plan, "Go?")).isTrue();
        assertThatThrownBy(() -> invocation(true, "\n").confirm(plan, "Go?")).hasMessageContaining("not confirmed");
    }

    @ParameterizedTest
    @CsvSource({"500ms,500", "15s,15000", "15,15000", "1m30s,90000", "' 1.5H ',5400000", "0,0"})
    void readsDurations(String text, long millis) {
        assertThat(Durations.parse(text)).hasMillis(millis);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "s", "-1s", "5 weeks", "1e3", "999999999d"})
    void refusesWhatIsNoDuration(String text) {
        assertThatThrownBy(() -> Durations.parse(text)).hasMessageContaining("length of time");
    }
}
