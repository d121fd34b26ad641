package io.quorate.cli.playbook;

import io.quorate.cli.context.Durations;
import io.quorate.cli.output.CliException;
import io.quorate.cli.output.Text;
import io.quorate.membership.Member;
import io.quorate.membership.MembershipException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Locale;

/** What a parameter may hold. */
public enum ParameterType {
    STRING("1"),
    INTEGER("1"),
    BOOLEAN("true"),
    DURATION("1s"),
    PATH("file"),
    /** Shell text that the operator gives whole, for {@code --exec}. */
    COMMAND("true"),
    /** {@code ID=SPEC}, which also has an {@code .id} and a {@code .host}. */
    MEMBER("1=host:2888:3888;2181");

    private final String sample;

    ParameterType(String sample) {
        this.sample = sample;
    }

    static ParameterType named(String name) {
        for (ParameterType type : values()) {
            if (Text.word(type).equalsIgnoreCase(name)) {
                return type;
            }
        }
        throw CliException.usage("there is no type '" + name + "'; use "
                + Text.list(Arrays.stream(values()).map(Text::word).toList()));
    }

    /** Stands in for a value while a playbook is checked. */
    String sample() {
        return sample;
    }

    /** The value as commands will get it. Throws if it is not of this type. */
    String normalise(String given) {
        String value = given.strip();
        if (value.isEmpty() || value.indexOf(0) >= 0) {
            throw CliException.usage("the value is empty or not text");
        }
        switch (this) {
            case INTEGER -> require(value.matches("[0-9]{1,18}"), value, "a whole number");
            case BOOLEAN -> require(value.matches("(?i)true|false"), value, "true or false");
            case DURATION -> Durations.parse(value);
            case MEMBER -> member(value);
            case STRING, PATH, COMMAND -> {}
        }
        return switch (this) {
            case BOOLEAN -> value.toLowerCase(Locale.ROOT);
            case PATH -> Path.of(value).toAbsolutePath().normalize().toString();
            case STRING -> given;
            case INTEGER, DURATION, COMMAND, MEMBER -> value;
        };
    }

    static Member member(String value) {
        require(value.matches("[0-9]{1,18}=.+"), value, "ID=SPEC, such as 4=zk4:2888:3888;2181");
        String[] parts = value.split("=", 2);
        try {
            return Member.parse(Long.parseLong(parts[0]), parts[1]);
        } catch (MembershipException e) {
            throw CliException.usage(String.valueOf(e.getMessage()));
        }
    }

    private static void require(boolean holds, String value, String expected) {
        if (!holds) {
            throw CliException.usage("'" + value + "' is not " + expected);
        }
    }
}
