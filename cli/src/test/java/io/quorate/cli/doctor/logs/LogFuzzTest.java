package io.quorate.cli.doctor.logs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.api.FuzzedDataProvider;
import com.code_intelligence.jazzer.junit.FuzzTest;
import io.quorate.cli.doctor.evidence.ClockSkew;
import io.quorate.cli.doctor.evidence.Evidence;
import io.quorate.cli.doctor.evidence.History;
import io.quorate.cli.doctor.evidence.NodeEvidence;
import io.quorate.cli.doctor.report.EventList;
import io.quorate.cli.doctor.rules.Diagnosis;
import java.io.ByteArrayInputStream;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Tag;

/** Whatever the logs hold, the readers and the rules throw nothing. Fragments of real lines get the fuzzer past the dates. */
@Tag("fuzz")
class LogFuzzTest {
    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss,SSS");
    static final List<String> MESSAGES = List.of(
            "LOOKING",
            "FOLLOWING",
            "LEADING",
            "Starting quorum peer, myid=#",
            "Follower sid: #",
            "Sending DIFF zxid=0x1 for peer sid: #",
            "Getting a diff from the leader 0x1",
            "Learner received UPTODATE",
            "Have quorum of supporters, zxid: 0x#00000000",
            "Closing connection to peer due to transaction timeout",
            "Unexpected exception in LearnerHandler\nSocketTimeoutException",
            "Unexpected exception in LearnerHandler\nEOFException",
            "Unexpected exception in LearnerHandler\nSocket closed",
            "Exception when following the leader\nSocketTimeoutException",
            "Exception when following the leader\nEOFException",
            "Severe unrecoverable error\nNo space left on device",
            "Cannot open channel to #\nconnect timed out",
            "Have smaller server identifier --> sid:#",
            "Notification: my state:LOOKING; n.sid:#, n.state:LEADING, n.leader:#, n.round:0x1, n.peerEpoch:0x1, n.zxid:0x0",
            "fsync-ing the write ahead log took #000",
            "Shutdown called. Not sufficient followers",
            "Too many connections",
            "Detected pause in JVM approximately #000\nGC pool '",
            "");

    @FuzzTest(maxDuration = "60s")
    void serverLogs(FuzzedDataProvider data) {
        List<StringBuilder> logs = List.of(new StringBuilder(), new StringBuilder(), new StringBuilder());
        LocalDateTime time = LocalDateTime.of(2030, 1, 1, 0, 0);
        // The rules need long stories, which the fuzzer would take hours to grow, so it seeds one and spoils its lines.
        SplittableRandom random = new SplittableRandom(data.consumeLong());
        for (int i = 0; i < 150; i++) {
            StringBuilder log = logs.get(random.nextInt(3));
            time = time.plusNanos(random.nextInt(-2, 60) * 25_000_000L);
            String entry = time.format(TIME) + " - INFO  [LearnerHandler-/a:" + random.nextInt(2) + ":C@1] - "
                    + MESSAGES.get(random.nextInt(MESSAGES.size())).replace("#", "" + random.nextInt(5));
            if (data.remainingBytes() > 0) {
                entry = new StringBuilder(entry)
                        .insert(data.consumeInt(0, entry.length()), data.consumeString(24))
                        .toString();
            }
            log.append(entry).append('\n');
        }
        List<NodeEvidence> nodes = new ArrayList<>();
        for (StringBuilder text : logs) {
            NodeLogs log = new NodeLogs(
                    Series.read(new ByteArrayInputStream(text.toString().getBytes(UTF_8)), new ArrayList<>()));
            History history = log.history();
            nodes.add(new NodeEvidence(
                    nodes.size() + 1,
                    log.myId(),
                    Map.of("tickTime", "500", "syncLimit", "4"),
                    null,
                    history,
                    log.events(),
                    List.of(),
                    0,
                    null));
        }
        Evidence evidence =
                new Evidence(false, 0, Long.MAX_VALUE / 4, ClockSkew.correct(nodes), List.of(), null, List.of(), false);

        assertThat(Diagnosis.of(evidence).findings())
                .allMatch(finding -> !finding.summary().isBlank());
        assertThat(EventList.of(evidence, true).events()).allMatch(line -> line.count() > 0);
    }
}
