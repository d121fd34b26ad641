package io.quorate.cli.shell;

import static org.assertj.core.api.Assertions.assertThat;

import io.quorate.cli.Parser;
import io.quorate.cli.Words;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.jline.reader.ParsedLine;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ShellTextTest {
    @Test
    void quotesOpenOnlyWhereZkCliAndOptionsExpectThem() {
        assertThat(Words.of("create /a {\"x\":'1'}").texts()).containsExactly("create", "/a", "{\"x\":'1'}");
        assertThat(Words.of("set /a\\ b 'it \\d' \"\\\"q\\\"\" '' k=\"v\" #1").texts())
                .containsExactly("set", "/a b", "it \\d", "\"q\"", "", "k=\"v\"", "#1");
        assertThat(Words.of("x --exec='a b' --set k=\"c d\"").texts())
                .containsExactly("x", "--exec=a b", "--set", "k=c d");
        assertThat(Words.of("  # remark").texts()).isEmpty();
        assertThat(Words.of("get 'a").openQuote()).isEqualTo('\'');
    }

    @Test
    void anyWordsSurviveQuotingAndAnyCursorIsInsideItsWord() {
        Random random = new Random(1);
        String alphabet = "a- ='\"\\#\t$";
        for (int round = 0; round < 5000; round++) {
            List<String> words = new ArrayList<>(List.of("set"));
            for (int i = random.nextInt(4); i > 0; i--) {
                words.add(random.ints(random.nextInt(6), 0, alphabet.length())
                        .mapToObj(at -> alphabet.substring(at, at + 1))
                        .collect(Collectors.joining()));
            }
            assertThat(Words.of(words.stream().map(Words::quote).collect(Collectors.joining(" ")))
                            .texts())
                    .isEqualTo(words);
            String garbage = String.join(" ", words);
            ParsedLine parsed = new LineParser().parse(garbage, random.nextInt(garbage.length() + 1));
            assertThat(parsed.wordCursor()).isBetween(0, parsed.word().length());
        }
    }

    @Test
    void historyKeepsNoLineThatCouldHoldASecret(@TempDir Path home) throws Exception {
        List<String> kept = List.of(
                "ls -s /secrets",
                "cd /tokens",
                "get /app/password",
                "set /a --file new.json",
                "create -p /a/b",
                "--token-file /etc/token restart 2",
                "acl set /a world:anyone:r",
                "playbook run rolling-restart --set pause=1m");
        List<String> dropped = List.of(
                "addauth digest ann:hunter2",
                "adauth digest ann:hunter2",
                "hunter2",
                "set /a hunter2",
                "set -s /a hunter2",
                "quorate --json set /a -v 3 hunter2",
                "set /a -- -hunter2",
                "create -e /a hunter2",
                "setAcl /a digest:ann:aGFzaA==:cdrwa",
                "setAcl /a auth:ann:hunter2:cdrwa",
                "playbook run x --set api-token=hunter2",
                "playbook run x --webhook https://chat.example/hunter2",
                "restart 1 --exec 'sshpass -p hunter2 ssh h'",
                " ls /private");
        HistoryFile history = new HistoryFile(home, Parser.everything().getCommandSpec());
        for (String line : dropped) {
            history.add(line);
        }
        for (String line : kept) {
            history.add(line);
        }
        assertThat(history.load()).isEqualTo(kept);
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(home.resolve("history"))))
                .isEqualTo("rw-------");
    }
}
