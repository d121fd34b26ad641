package io.quorate.acceptance.image;

import static org.assertj.core.api.Assertions.assertThat;

import io.quorate.acceptance.harness.Child;
import io.quorate.acceptance.harness.Harness;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

@Tag("tools")
class ImageContractTest {
    @RegisterExtension
    final Harness harness = new Harness();

    @Test
    void hasQuorateOnItsPath() {
        Container container =
                Image.built().container(harness.folder()).user(1000, 1000).readOnlyRoot();
        assertThat(Child.output(
                        container.arguments(List.of("quorate", "--version")).process()))
                .contains("0.2.0");
    }
}
