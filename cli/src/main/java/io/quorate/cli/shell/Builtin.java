package io.quorate.cli.shell;

import io.quorate.cli.output.Text;
import org.jspecify.annotations.Nullable;

/** The commands that only make sense inside the shell. */
enum Builtin {
    CD("[ZNODE|-]", 0, 1, "Changes the current znode"),
    PWD("", 0, 0, "Prints the current znode"),
    CONNECT("HOST:PORT|CONTEXT", 1, 1, "Turns to another cluster"),
    ADDAUTH("SCHEME USER[:PASSWORD]", 2, 2, "Authenticates the session, asking for the password if it is left out"),
    SOURCE("FILE", 1, 1, "Runs a script"),
    HISTORY("", 0, 0, "Lists earlier commands; Ctrl-R searches them"),
    CLEAR("", 0, 0, "Clears the screen"),
    EXIT("", 0, 0, "Leaves, as do quit and Ctrl-D");

    private final String operands;
    private final int fewest;
    private final int most;
    private final String summary;

    Builtin(String operands, int fewest, int most, String summary) {
        this.operands = operands;
        this.fewest = fewest;
        this.most = most;
        this.summary = summary;
    }

    static @Nullable Builtin named(String name) {
        for (Builtin builtin : values()) {
            if (builtin.word().equals(name)) {
                return builtin;
            }
        }
        return name.equals("quit") ? EXIT : null;
    }

    String word() {
        return Text.word(this);
    }

    String usage() {
        return (word() + " " + operands).strip();
    }

    String summary() {
        return summary;
    }

    boolean accepts(int count) {
        return count >= fewest && count <= most;
    }
}
