package io.quorate.cli.doctor.logs;

import static io.quorate.cli.doctor.logs.LogFuzzTest.MESSAGES;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.api.FuzzedDataProvider;
import com.code_intelligence.jazzer.junit.FuzzTest;
import io.quorate.cli.doctor.evidence.Evidence;
import io.quorate.cli.doctor.report.EventList;
import io.quorate.cli.doctor.rules.Diagnosis;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Tag;

/** Any mixture of envelopes, fields and errors, as a paste. */
@Tag("fuzz")
class PasteFuzzTest {
    private static final List<String> PASTE_PIECES = List.of(
            "\n",
            "\n",
            "\n",
            "\n2030-01-02 03:04:0#,678 [myid:#] - WARN  [main:C@1] - ",
            "\nERROR ",
            "\n[203#-01-02T03:04:05Z] INFO ",
            "[pod/zk-#/zk] ",
            "zk# | ",
            "zk-# zk ",
            "> ",
            "2030-01-02T03:04:05.1+99:99 ",
            "0000-01-01 00:00:00 ",
            "23:59:5#.1 ",
            "Feb 2# 03:04:05 h# systemd[1]: ",
            "31/12/99 10:00:00 ",
            "stdout F ",
            "\u001b[0m",
            " | ",
            "\t",
            " - ",
            "[",
            "]",
            "(",
            "\"",
            "\\",
            "$1",
            "==> a# <==",
            "t=1 level=warn msg=",
            "{\"log\":\"",
            "{\"level\":\"WARN\",\"ts\":9999999999999999999,\"arguments\":[\"$\"],\"message\":\"{}",
            "\"}",
            "\",\"thrown\":{\"name\":\"",
            " (org.apache.zookeeper.Some) [LearnerHandler-/a:#]",
            "\tat org.apache.zookeeper.server.A.b(A.java:1)",
            "Caused by: ",
            "java.io.EOFException",
            "Unable to load database on disk",
            "Exiting JVM with code 1#",
            "Unreasonable length = #00000",
            "Notification time out",
            "Connection broken for id #, my id = #",
            "Cannot open channel to # at election address ",
            "My election bind port: /127.0.1.1:",
            "No subject alternative",
            "SaslException",
            "is less than accepted epoch",
            "Len error #",
            "UnknownHostException",
            "Established session 0x#",
            "Have smaller server identifier",
            ": (#, #)",
            "zookeeper process exited, code=killed, status=#",
            "Reading configuration from",
            "running in standalone mode",
            "Lost the link to node #: silent for # ms",
            "Waiting for ",
            "Following node #",
            "Elected node #",
            "Replacing the leader, node #",
            "The configuration of ",
            " (epoch #, zxid 0x#)",
            "Quorate 1 starts as node #");

    @FuzzTest(maxDuration = "60s")
    void pastes(FuzzedDataProvider data) throws IOException, InterruptedException {
        SplittableRandom random = new SplittableRandom(data.consumeLong());
        for (int round = 0; round < 40; round++) {
            StringBuilder text = new StringBuilder("INFO [main] - LOOKING\n");
            for (int i = 0; i < 300; i++) {
                List<String> pieces = random.nextInt(4) == 0 ? MESSAGES : PASTE_PIECES;
                String piece = pieces.get(random.nextInt(pieces.size())).replace("#", "" + random.nextInt(5));
                text.append(piece, 0, random.nextInt(8) == 0 ? random.nextInt(piece.length() + 1) : piece.length());
                text.append(random.nextInt(16) == 0 ? data.consumeString(8) : "");
            }
            Evidence evidence = LogFolders.read(
                    List.of(Path.of("-")),
                    new ByteArrayInputStream(text.toString().getBytes(UTF_8)));

            assertThat(Diagnosis.of(evidence).findings())
                    .allMatch(finding -> !finding.remedy().isBlank());
            assertThat(EventList.of(evidence, true).events()).allMatch(line -> line.count() > 0);
        }
    }
}
