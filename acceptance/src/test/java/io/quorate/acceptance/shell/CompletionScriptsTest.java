package io.quorate.acceptance.shell;

import io.quorate.acceptance.harness.Harness;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Presses Tab in real bash, zsh and fish. */
@Tag("tools")
class CompletionScriptsTest {
    @RegisterExtension
    final Harness harness = new Harness();

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "bash --norc | source completions/quorate.bash",
                "zsh -f | fpath=($PWD/completions $fpath); autoload compinit; compinit -u",
                "zsh -f | autoload compinit; compinit -u; source <(quorate completion zsh)",
                "fish -N -C 'set fish_autosuggestion_enabled 0' | source completions/quorate.fish"
            })
    void completes(String shell, String setUp) throws Exception {
        Path home = harness.folder();
        Files.createSymbolicLink(
                home.resolve("completions"), Path.of("../completions").toAbsolutePath());
        Files.createFile(Files.createDirectory(home.resolve("contexts")).resolve("production.properties"));
        Files.createFile(home.resolve("dump.jsonl"));
        Tmux tmux = Tmux.open(harness, home, shell);
        tmux.enter(setUp + "; echo is ready | tr a-z A-Z").awaitText("IS READY");
        String[][] cases = {
            {"quorate playb", "ook"},
            {"quorate -s zk1:2181 --json quota del", "ete"},
            {"quorate acl --context production set /a --rec", "ursive"},
            {"quorate --cont", "ext"},
            {"quorate ls --context prod", "uction"},
            {"quorate du --by z", "nodes"},
            {"quorate du --by=z", "nodes"},
            {"quorate import du", "mp.jsonl"},
            {"quorate export /a -o du", "mp.jsonl"},
            {"quorate playbook run rolling-re", "start"},
            {"quorate completion f", "ish"}
        };
        for (String[] typedAndRest : cases) {
            tmux.type(typedAndRest[0])
                    .press("Tab")
                    .awaitEnd(typedAndRest[0] + typedAndRest[1])
                    .press("C-u");
        }
    }
}
