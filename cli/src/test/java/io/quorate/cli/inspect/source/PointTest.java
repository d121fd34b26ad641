package io.quorate.cli.inspect.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.ZoneId;
import org.junit.jupiter.api.Test;

class PointTest {
    private static final ZoneId BERLIN = ZoneId.of("Europe/Berlin");

    @Test
    void aLocalTimeAtAChangeOfTheClocksNeedsItsOffset() {
        assertThatThrownBy(() -> Point.parse("2026-10-25 02:30", BERLIN)).hasMessageContaining("came twice");
        assertThatThrownBy(() -> Point.parse("2026-03-29 02:30", BERLIN)).hasMessageContaining("never came");
        assertThat(Point.parse("2026-10-25T02:30+01:00", BERLIN)).hasToString("2026-10-25T01:30:00Z");
        assertThat(Point.parse("2026-10-25 03:30", BERLIN)).hasToString("2026-10-25T02:30:00Z");
    }
}
