package io.quorate.cli;

import static io.quorate.cli.Output.quorate;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.quorate.agent.api.recording.Event;
import io.quorate.agent.api.recording.EventKind;
import io.quorate.agent.api.recording.RecorderFile;
import io.quorate.agent.api.recording.Recording;
import io.quorate.cli.context.Contexts;
import io.quorate.cli.context.Setting;
import io.quorate.cli.doctor.evidence.Wording;
import io.quorate.replica.Lineage;
import io.quorate.replica.Recovered;
import io.quorate.storage.Recovery;
import io.quorate.storage.SessionJournal;
import io.quorate.storage.StorageSettings;
import io.quorate.storage.disk.Layout;
import io.quorate.storage.disk.LocalDisk;
import io.quorate.tree.TreeSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the first release stored still opens whole. The README beside the files tells how they were made. */
public class StoredFilesTest {
    public static final Path STORED =
            Path.of("src/test/resources/stored/first-release").toAbsolutePath();

    @TempDir
    Path folder;

    /** The data of each znode below /app, as the script wrote it. */
    public static Map<String, String> written() {
        Map<String, String> znodes = new TreeMap<>(Map.of(
                "/app", "",
                "/app/config", "",
                "/app/config/mode", "standby",
                "/app/text", "grüße",
                "/app/binary", new String(new byte[] {0, 1, -1}, UTF_8),
                "/app/guarded", "kept",
                "/app/queue", ""));
        for (int job = 0; job < 20; job++) {
            znodes.put("/app/queue/job-%010d".formatted(job), "work");
        }
        return znodes;
    }

    private static Map<String, String> znodes(Path directory) throws IOException {
        Map<String, String> znodes = new TreeMap<>();
        for (JsonNode znode :
                quorate("inspect", "tree", directory, "/app", "--json").exits(0).jsonLines()) {
            JsonNode data = znode.get("data");
            znodes.put(znode.get("path").asText(), data.isNull() ? "" : new String(data.binaryValue(), UTF_8));
        }
        return znodes;
    }

    @ParameterizedTest
    @CsvSource({
        "standalone, true, 0, 8c46cd00-ef08-e353-dae9-27749daf4539",
        "member, false, 1, df9c06fb-c1cc-e4e0-21f1-34ff940f197e"
    })
    void aServerStartsOnADataDirectory(String name, boolean standalone, long epoch, UUID cluster) throws IOException {
        Path data = Tools.untar(STORED.resolve("directories.tar.gz"), folder).resolve(name);
        quorate("inspect", "verify", data, "--deep").exits(0);

        Recovery.Result start =
                Recovery.run(new LocalDisk(), StorageSettings.defaults(data), TreeSettings.defaults(), standalone, 0);
        start.lock().close();
        Recovered recovered = start.recovered();
        assertThat(start.found().problems()).isEmpty();
        assertThat(recovered.lineage()).isEqualTo(new Lineage(cluster, false, standalone));
        assertThat(List.of(recovered.acceptedEpoch(), recovered.currentEpoch())).containsOnly(epoch);
        assertThat(written().keySet()).allMatch(path -> recovered.tree().find(path) != null);
        assertThat(znodes(data)).isEqualTo(written());

        List<SessionJournal.Entry> sessions = new ArrayList<>();
        SessionJournal.read(new LocalDisk(), Layout.of(data, data), sessions::add);
        assertThat(sessions)
                .hasSize(standalone ? 1 : 2)
                .allMatch(session -> session.address().startsWith("127.0.0.1:"));

        Recording recording = RecorderFile.read(data.resolve(RecorderFile.NAME));
        // The counts are those that the first release reads.
        assertThat(recording.events())
                .hasSize(standalone ? 3 : 11)
                .map(Event::kind)
                .contains(EventKind.STARTED, EventKind.STOPPED);
        assertThat(recording.samples()).hasSize(standalone ? 1 : 0);
        assertThatALogAddsAFailedStartTo(data, recording);
    }

    private static void assertThatALogAddsAFailedStartTo(Path data, Recording recording) throws IOException {
        assertThat(Output.quorate("doctor", "--from", data).out()).doesNotContain("bad-config");
        Files.writeString(
                data.resolve("server.log"),
                Wording.iso(recording.nowMillis()) + " INFO Lifecycle - Stopped\n"
                        + "error: /srv/data/myid: no such file or directory. It must hold the N of this node's server.N line\n");
        assertThat(Output.quorate("doctor", "--from", data).out()).contains("CRITICAL bad-config");
    }

    @Test
    void aBackupRestoresToItsEndAndToAnEarlierPoint() throws IOException {
        Path backup = STORED.resolve("backup.tar.gz");
        assertThatThrownBy(() -> Tools.checkGzip(backup)).hasMessageContaining("trailing garbage");

        quorate("restore", backup, folder.resolve("end"), "--yes").exits(0);
        assertThat(znodes(folder.resolve("end"))).isEqualTo(written());
        quorate("restore", backup, folder.resolve("earlier"), "--at", "0x10000001e", "--yes")
                .exits(0);
        assertThat(znodes(folder.resolve("earlier")))
                .containsAllEntriesOf(written())
                .containsEntry("/app/mistake", "oops");
    }

    @Test
    void aContextKeepsItsSettings() throws IOException {
        Contexts contexts = new Contexts(STORED.resolve("home"));
        assertThat(contexts.current()).isEqualTo("prod");
        assertThat(contexts.load("prod").settings())
                .isEqualTo(Map.of(Setting.SERVER, "127.0.0.1:2181", Setting.TOKEN_FILE, "/srv/agent.token"));
    }
}
