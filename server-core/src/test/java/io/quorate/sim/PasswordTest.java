package io.quorate.sim;

import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class PasswordTest {
    /** A story throws if an invariant breaks, or if the passwords do not go through the phases that it expects. */
    @ParameterizedTest
    @EnumSource
    void noSessionIsLostOrTaken(PasswordStory story) {
        LongStream.range(0, Integer.getInteger("sim.seeds", 10)).forEach(story::play);
    }
}
