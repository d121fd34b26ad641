package io.quorate.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.quorate.cli.output.CliException;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UsageErrorsTest {
    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '`', textBlock = """
            can-stop x => ID: 'x' is not a whole number
            tree --depth 1.5 => --depth: '1.5' is not a whole number
            du --by size => --by: 'size' is not one of bytes, znodes
            stauts => Did you mean status?
            nope => 'nope' For the list
            """)
    void speakOfWhatWasTypedAndNotOfJava(String line, String expected) {
        CliException failure = catchThrowableOfType(CliException.class, () -> Parser.parse(List.of(line.split(" "))));
        assertThat(failure.getMessage() + " " + failure.advice()).contains(expected);
    }
}
