package io.quorate.cli.output;

/** What a command found or did. Usually a public record, whose components are its JSON fields. */
public interface Result {
    /** For a command that has streamed its output, or has none. Prints nothing, as text or as JSON. */
    Result NONE = page -> {};

    /** Prints nothing, and only ends with the code. */
    record Silent(ExitCode exitCode) implements Result {
        @Override
        public void print(Page page) {}
    }

    /** One sentence. */
    record Message(String message) implements Result {
        @Override
        public void print(Page page) {
            page.line(message);
        }
    }

    /** The form for people. */
    void print(Page page);

    default ExitCode exitCode() {
        return ExitCode.OK;
    }

    /** The form for scripts: anything that {@link Json} can write. */
    default Object json() {
        return this;
    }
}
