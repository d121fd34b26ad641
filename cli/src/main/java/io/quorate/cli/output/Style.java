package io.quorate.cli.output;

/** Emphasis, shown on a terminal only. */
public enum Style {
    PLAIN("0"),
    BOLD("1"),
    DIM("2"),
    BAD("31"),
    GOOD("32"),
    WARN("33");

    private final String code;

    Style(String code) {
        this.code = code;
    }

    /** Text with this emphasis, as a table cell or part of a line. */
    public Styled of(String text) {
        return new Styled(this, text);
    }

    String paint(String text) {
        return this == PLAIN ? text : "\033[" + code + "m" + text + "\033[0m";
    }

    /** Text and its emphasis. */
    public record Styled(Style style, String text) {}
}
