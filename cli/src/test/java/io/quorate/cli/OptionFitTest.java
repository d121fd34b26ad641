package io.quorate.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.quorate.cli.output.Console;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;

class OptionFitTest {
    /** Each uses its cluster, but only after a file, a plan or Kubernetes, which the test does not have. */
    private static final Set<String> NOT_RUN = Set.of(
            "server",
            "kube roll",
            "kube scale",
            "inspect repair",
            "recover",
            "import",
            "playbook resume",
            "playbook run",
            "shell",
            "bench",
            "cp",
            "set");

    @TempDir
    Path home;

    private static Map<String, CommandLine> commands() {
        Map<String, CommandLine> all = new TreeMap<>();
        collect(Parser.everything(), all);
        return all;
    }

    private static void collect(CommandLine command, Map<String, CommandLine> all) {
        all.put(command.getCommandSpec().qualifiedName().replaceFirst("^quorate ?", ""), command);
        command.getSubcommands().values().forEach(subcommand -> collect(subcommand, all));
    }

    private String run(List<String> words) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        Console console = new Console(InputStream.nullInputStream(), out, out, false, false);
        try (Invocation invocation = new Invocation(console, Map.of("QUORATE_HOME", home.toString()))) {
            return invocation.run(words).status() + " " + out.toString(UTF_8);
        }
    }

    @Test
    void everyRuleNamesWhatItsCommandHas() {
        Map<String, CommandLine> commands = commands();
        for (OptionFit.Rule rule : OptionFit.rules()) {
            assertThat(commands).containsKey(rule.command());
            Stream.concat(rule.options().stream(), rule.conditions().stream())
                    .forEach(name -> assertThat(OptionFit.find(
                                    commands.get(rule.command()).getCommandSpec(), name.split("=", 2)[0]))
                            .as("%s of %s", name, rule.command())
                            .isNotNull());
        }
    }

    /** A new command that asks no cluster fails here, until it has a rule. */
    @Test
    void eachExampleInTheHelpEitherLooksUpItsContextOrRefusesIt() {
        Map<String, String> ignoring = new TreeMap<>();
        List<String> tried = new ArrayList<>();
        commands().forEach((name, command) -> {
            if (!command.getSubcommands().isEmpty() || NOT_RUN.contains(name)) {
                return;
            }
            for (String line : command.getCommandSpec().usageMessage().footer()) {
                if (!line.startsWith("  quorate ") || line.matches(".*(--context|--from|[$<]).*")) {
                    continue;
                }
                List<String> words = new ArrayList<>(
                        Words.of(line.substring("  quorate ".length()).replaceFirst(" +([|>#]|&&) .*", ""))
                                .texts());
                words.addAll(List.of("--context", "absent"));
                if (!words.contains("--dry-run")) {
                    words.add("--dry-run");
                }
                String outcome = run(words);
                tried.add(name);
                if (!outcome.matches("(?s)2 .*(no context named absent|--context has no effect).*")) {
                    ignoring.put(line, outcome);
                }
            }
        });
        assertThat(tried).hasSizeGreaterThan(Commands.names().size());
        assertThat(ignoring).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "local up --tls, quorate init --tls",
        "--tls demo, --tls has no effect on demo",
        "init a -s b, --server has no effect on init without --join",
        "inspect --tls verify dir, --tls has no effect on inspect verify",
        "doctor --from logs -s a, with --from",
        "cert issue app --token-file t, --token-file has no effect on cert issue",
        "cert issue app -s a, --server has no effect on cert issue",
        "backup store --follow --history 2, --history has no effect on backup with --follow",
        "backup b.tar.gz --s3-endpoint http://127.0.0.1:1, without --follow",
        "backup store --follow --s3-endpoint http://127.0.0.1:1, without s3://",
        "undelete /a --identity-file key, without --from",
        "undelete /a --log-dir logs, without --from",
        "backup file --from dir -s a, --server has no effect on backup with --from",
        "backup --follow store --from dir --node 1, --node has no effect",
        "status --interval 1s, without --watch",
        "bench --writes 5, no effect on the workload write",
        "bench FILL --duration 1s, no effect on the workload fill",
        "--json get /a --hex, with --json",
        "ls /a -w --count, --watch has no effect"
    })
    void refuses(String line, String words) {
        assertThat(run(Words.of(line).texts())).startsWith("2 ").contains(words);
    }

    @ParameterizedTest
    @CsvSource({
        "status -w --interval 1s",
        "init --tls a",
        "init --join a -s b",
        "backup --follow store --from dir -s a --tls"
    })
    void takes(String line) {
        assertThat(Parser.parse(Words.of(line).texts()).remark()).isNull();
    }

    @ParameterizedTest
    @CsvSource({
        "restore @",
        "undelete /a --from @ -s 127.0.0.1:1",
        "inspect verify @",
        "inspect tree @",
        "inspect history @ /a"
    })
    void anArchiveTakesNoOptionOfStoresOrNodes(String line) throws IOException {
        Path archive = Files.write(home.resolve("b.tar.gz"), new byte[] {0x1f, (byte) 0x8b});
        for (String option : List.of("--identity-file key", "--s3-endpoint http://127.0.0.1:1", "--log-dir logs")) {
            assertThat(run(Words.of(line.replace("@", archive.toString()) + " " + option)
                            .texts()))
                    .startsWith("2 ")
                    .contains("has no effect");
        }
    }

    @Test
    void aDiffTakesAKeyOnlyIfOneSideIsAStore() {
        assertThat(run(List.of("inspect", "diff", home + "@0x1", home.toString(), "--identity-file", "key")))
                .startsWith("2 ")
                .contains("--identity-file has no effect");
    }

    @Test
    void aWrappersClusterIsLetPassWithARemark() {
        assertThat(run(List.of("-s", "a", "context", "list"))).startsWith("0 ").contains("asks no cluster: --server");
        assertThatThrownBy(() -> Parser.parse(List.of("context", "list", "-s", "a")))
                .hasMessageContaining("no effect");
    }

    @Test
    void theVersionIsNotPassedOver() {
        assertThat(run(List.of("-V", "status"))).startsWith("0 quorate ");
    }
}
