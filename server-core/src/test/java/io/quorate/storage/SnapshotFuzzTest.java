package io.quorate.storage;

import static io.quorate.storage.ReaderFuzzTest.checksum;
import static io.quorate.storage.ReaderFuzzTest.edit;
import static io.quorate.storage.Rig.LAYOUT;
import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.api.FuzzedDataProvider;
import com.code_intelligence.jazzer.junit.FuzzTest;
import io.quorate.storage.disk.Compression;
import io.quorate.storage.disk.DataFile;
import io.quorate.storage.snapshot.SnapshotEncoder;
import io.quorate.storage.snapshot.SnapshotReader;
import io.quorate.tree.DataTree;
import io.quorate.tree.TreeImage;
import io.quorate.tree.TreeSettings;
import io.quorate.txn.Txn;
import io.quorate.wire.BigEndian;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;

/** Edits a sound snapshot, and mends its checksum. */
@Tag("fuzz")
class SnapshotFuzzTest {
    private static final int SEAL_BYTES = 13;

    @FuzzTest(maxDuration = "60s")
    void anySnapshotIsRefusedOrCanBeSavedAgain(FuzzedDataProvider data) throws IOException {
        List<Txn> history = new ArrayList<>();
        for (int zxid = 1; zxid < 4; zxid++) {
            history.add(Rig.create(zxid, new byte[zxid]));
        }
        byte[] content = edit(encode(Rig.treeOf(history)), data);
        if (content.length >= SEAL_BYTES) {
            BigEndian.setLong(content, content.length - SEAL_BYTES, checksum(content, content.length - SEAL_BYTES));
        }
        Compression compression = data.pickValue(Compression.values());
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream out = compression.pack(packed)) {
            out.write(content);
        }
        FakeDisk disk = new FakeDisk(0);
        DataFile file = new DataFile(LAYOUT.snapshotDir().resolve(DataFile.snapshotName(3, compression)), 3);
        disk.put(file.path(), edit(packed.toByteArray(), data));
        DataTree tree;
        try {
            tree = SnapshotReader.load(disk, file, TreeSettings.defaults()).tree();
        } catch (SnapshotReader.DamagedException refused) {
            assertThat(refused.problem().file()).isEqualTo(file.path());
            return;
        }
        DataFile again = new DataFile(LAYOUT.snapshotDir().resolve("snapshot.3"), 3);
        disk.put(again.path(), encode(tree));
        assertThat(SnapshotReader.load(disk, again, TreeSettings.defaults())
                        .tree()
                        .digest())
                .isEqualTo(tree.digest());
    }

    private static byte[] encode(DataTree tree) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        try (TreeImage image = tree.freeze()) {
            SnapshotEncoder.write(image, out);
        }
        return out.toByteArray();
    }
}
