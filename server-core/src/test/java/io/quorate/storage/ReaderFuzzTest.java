package io.quorate.storage;

import static io.quorate.storage.Rig.LAYOUT;
import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.api.FuzzedDataProvider;
import com.code_intelligence.jazzer.junit.FuzzTest;
import io.quorate.replica.Recovered;
import io.quorate.storage.disk.DataFile;
import io.quorate.storage.log.LogFormat;
import io.quorate.wire.BigEndian;
import io.quorate.wire.WireWriter;
import java.io.IOException;
import java.util.Arrays;
import java.util.zip.Adler32;
import org.junit.jupiter.api.Tag;

/** Edits sound files, and mends their checksums at will, which reaches further than raw bytes do. */
@Tag("fuzz")
class ReaderFuzzTest {
    @FuzzTest(maxDuration = "60s")
    void anyLogIsRecoveredOrReportedAndTheSameTwice(FuzzedDataProvider data) throws IOException {
        FakeDisk disk = new FakeDisk(0);
        new Rig(disk);
        long zxid = 1;
        for (int files = data.consumeInt(1, 3); files > 0; files--) {
            String name = DataFile.logName(zxid);
            WireWriter log = new WireWriter().writeRaw(LogFormat.header(0));
            if (data.consumeBoolean()) {
                BigEndian.setLong(log.array(), Long.BYTES, 0);
            }
            for (int records = data.consumeInt(0, 4); records > 0; records--) {
                byte[] payload = edit(
                        Rig.create(zxid++, new byte[data.consumeInt(0, 700)]).bytes(), data);
                log.writeLong(checksum(payload, payload.length))
                        .writeBuffer(payload)
                        .writeByte(LogFormat.END_OF_RECORD);
            }
            disk.put(LAYOUT.logDir().resolve(name), edit(log.toByteArray(), data));
        }
        disk.kill();
        Recovered first = new Rig(disk).recovered;
        disk.powerCut();
        Recovered second = new Rig(disk).recovered;
        assertThat(second.damage()).isEqualTo(first.damage());
        assertThat(second.tree().digest()).isEqualTo(first.tree().digest());
    }

    static long checksum(byte[] bytes, int length) {
        Adler32 adler = new Adler32();
        adler.update(bytes, 0, length);
        return adler.getValue();
    }

    static byte[] edit(byte[] sound, FuzzedDataProvider data) {
        byte[] bytes = sound.clone();
        for (int edits = data.consumeInt(0, 3); edits > 0 && bytes.length > 0; edits--) {
            int at = data.consumeInt(0, bytes.length - 1);
            switch (data.consumeInt(0, 3)) {
                case 0 -> bytes = Arrays.copyOf(bytes, data.consumeInt(0, bytes.length + 600));
                case 1 -> Arrays.fill(bytes, at, data.consumeInt(at, bytes.length), (byte) 0);
                default -> {
                    byte[] patch = data.consumeBytes(Math.min(bytes.length - at, data.consumeInt(1, 24)));
                    System.arraycopy(patch, 0, bytes, at, patch.length);
                }
            }
        }
        return bytes;
    }
}
