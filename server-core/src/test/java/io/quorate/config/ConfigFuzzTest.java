package io.quorate.config;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.api.FuzzedDataProvider;
import com.code_intelligence.jazzer.junit.FuzzTest;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import org.junit.jupiter.api.Tag;

/** Any file gives a configuration or one printable error, and its lines mean what they mean to Apache. */
@Tag("fuzz")
class ConfigFuzzTest {
    private static final List<String> KEYS = Keys.names();
    private static final List<String> PIECES = List.of(
            "\n",
            "\r\n",
            "\\\n",
            "=",
            "1",
            "0",
            "-1",
            "2147483647",
            "true",
            "a:1:2",
            ":observer",
            ";2181",
            "|",
            "[::1]",
            "\nserver.1=a:1:2",
            "\nserver.2=b:1:2",
            "\ngroup.1=1:2",
            "\nweight.2=");

    @FuzzTest(maxDuration = "60s")
    void aFileIsUsedOrRefusedClearly(FuzzedDataProvider data) throws IOException {
        StringBuilder text = new StringBuilder(data.consumeBoolean() ? "dataDir=d\ninitLimit=1\nsyncLimit=1\n" : "");
        while (data.remainingBytes() > 0) {
            text.append(
                    switch (data.consumeInt(0, 2)) {
                        case 0 -> "\n" + data.pickValue(KEYS);
                        case 1 -> data.pickValue(PIECES);
                        default -> new String(data.consumeBytes(data.consumeInt(1, 12)), ISO_8859_1);
                    });
        }
        byte[] bytes = text.toString().getBytes(ISO_8859_1);
        try {
            PropertiesFile file = PropertiesFile.parse(Path.of("zoo.cfg"), bytes);
            if (!file.byteOrderMark()) {
                assertThat(values(file)).isEqualTo(asApacheReadsIt(bytes));
            }
            Settings settings = SettingsReader.read(file, Map.of(), Set.of());
            // That key would have the test open any file.
            if (settings.get("dynamicConfigFile") == null) {
                ConfigLoader.load(settings, myId -> null).warnings().forEach(ConfigFuzzTest::assertPrintable);
            }
        } catch (ConfigException e) {
            assertPrintable(e.getMessage());
        }
    }

    private static void assertPrintable(String message) {
        assertThat(message).startsWith("zoo.cfg").doesNotContainPattern("\\p{Cc}");
    }

    private static Map<String, String> values(PropertiesFile file) {
        Map<String, String> values = new HashMap<>();
        file.lines().forEach(line -> values.put(line.key(), line.value()));
        values.remove(null);
        values.remove("");
        return values;
    }

    private static Map<String, String> asApacheReadsIt(byte[] bytes) throws IOException {
        Properties properties = new Properties();
        properties.load(new ByteArrayInputStream(bytes));
        Map<String, String> values = new HashMap<>();
        properties.forEach((key, value) -> values.put((String) key, ((String) value).trim()));
        values.remove("");
        return values;
    }
}
