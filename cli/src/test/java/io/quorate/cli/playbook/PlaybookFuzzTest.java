package io.quorate.cli.playbook;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.api.FuzzedDataProvider;
import com.code_intelligence.jazzer.junit.FuzzTest;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;

/** Any text is a playbook or a list of problems. Pieces of the language get the fuzzer past the YAML. */
@Tag("fuzz")
class PlaybookFuzzTest {
    private static final List<String> PIECES = new ArrayList<>(List.of(
            "{",
            "}",
            "[",
            "]",
            ", ",
            "\n",
            "'",
            "${a}",
            "${item.id}",
            "${",
            "--exec=",
            "restart ",
            "ls ",
            "nodes",
            "a",
            "member",
            "path",
            "true",
            "1=h:1:2",
            "&x ",
            "*x",
            "!!null ",
            "<<: ",
            "? "));

    static {
        for (List<String> keys : List.of(
                PlaybookParser.TOP_KEYS,
                PlaybookParser.PARAMETER_KEYS,
                PlaybookParser.STEP_KEYS,
                PlaybookParser.CONDITION_KEYS)) {
            keys.forEach(key -> PIECES.add(key + ": "));
        }
    }

    @FuzzTest(maxDuration = "20s")
    void checkingNeverThrows(FuzzedDataProvider data) {
        String text = "name: x\nparameters:\n  a: {" + pieces(data) + "}\nsteps:\n  - " + pieces(data);
        assertThat(PlaybookChecker.check(new Library.Source("f", text), null).problems())
                .allMatch(problem -> problem.line() > 0 && !problem.cause().isEmpty());
    }

    private static String pieces(FuzzedDataProvider data) {
        StringBuilder text = new StringBuilder();
        for (int left = data.consumeInt(0, 20); left > 0; left--) {
            text.append(data.consumeInt(0, 7) == 0 ? data.consumeString(4) : data.pickValue(PIECES));
        }
        return text.toString();
    }
}
