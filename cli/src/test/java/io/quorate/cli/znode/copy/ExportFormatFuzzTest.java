package io.quorate.cli.znode.copy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.api.FuzzedDataProvider;
import com.code_intelligence.jazzer.junit.FuzzTest;
import io.quorate.cli.output.CliException;
import io.quorate.cli.znode.AclText;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import org.junit.jupiter.api.Tag;

@Tag("fuzz")
class ExportFormatFuzzTest {
    private static final String LINE =
            "{\"path\":\"/a\",\"data\":\"eA==\",\"acl\":[\"ip:::1:ra\"],\"ephemeral\":false,\"ephemeralOwner\":\"0x0\"}\n";

    @FuzzTest(maxDuration = "20s")
    void aDamagedFileGivesSoundEntriesOrNamesItsLine(FuzzedDataProvider data) throws IOException {
        int from = data.consumeInt(0, LINE.length());
        int to = data.consumeInt(from, LINE.length());
        String text = LINE.substring(0, from) + data.consumeRemainingAsString() + LINE.substring(to);
        try (ExportFormat.Reader reader =
                new ExportFormat.Reader(new ByteArrayInputStream(text.getBytes(UTF_8)), "f")) {
            for (CopiedZnode entry = reader.next(); entry != null; entry = reader.next()) {
                assertThat(entry.path()).startsWith("/");
                assertThat(AclText.format(entry.acl()).stream().map(AclText::parseEntry))
                        .isEqualTo(entry.acl());
            }
        } catch (CliException e) {
            assertThat(e.getMessage()).startsWith("f:");
        }
    }
}
