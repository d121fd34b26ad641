package io.quorate.cli.znode.copy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.quorate.cli.StoredFilesTest;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Map;
import java.util.TreeMap;
import org.apache.zookeeper.ZooDefs;
import org.junit.jupiter.api.Test;

class StoredExportTest {
    @Test
    void anExportOfTheFirstReleaseIsReadWithItsDataAndAcls() throws IOException {
        Map<String, String> znodes = new TreeMap<>();
        try (ExportFormat.Reader reader = new ExportFormat.Reader(
                Files.newInputStream(StoredFilesTest.STORED.resolve("export.jsonl")), "export")) {
            for (CopiedZnode entry; (entry = reader.next()) != null; ) {
                znodes.put(entry.path(), entry.data() == null ? "" : new String(entry.data(), UTF_8));
                assertThat(entry.acl())
                        .isEqualTo(
                                entry.path().equals("/app/guarded")
                                        ? ZooDefs.Ids.READ_ACL_UNSAFE
                                        : ZooDefs.Ids.OPEN_ACL_UNSAFE);
            }
        }
        assertThat(znodes).isEqualTo(StoredFilesTest.written());
    }
}
