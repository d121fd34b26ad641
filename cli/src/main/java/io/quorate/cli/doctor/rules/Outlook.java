package io.quorate.cli.doctor.rules;

import io.quorate.agent.api.recording.Event;
import io.quorate.agent.api.recording.EventKind;
import io.quorate.agent.api.recording.Sample;
import io.quorate.agent.api.recording.Vitals;
import io.quorate.cli.doctor.evidence.Present;
import io.quorate.cli.doctor.evidence.Wording;
import io.quorate.cli.doctor.rules.Finding.Severity;
import io.quorate.cli.output.Text;
import io.quorate.wire.Zxid;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** What will run out: disk, heap, zxids, the time allowed for a snapshot, certificates. */
final class Outlook {
    private static final long SOON_MILLIS = Duration.ofDays(2).toMillis();
    private static final long CERTIFICATE_NOTICE_MILLIS = Duration.ofDays(30).toMillis();
    /** A shorter record shows bursts, not trends. */
    private static final long MIN_TREND_MILLIS = Duration.ofMinutes(5).toMillis();
    /** A log file is preallocated in steps of this size by default. */
    private static final long LAST_STEP_BYTES = 64L << 20;

    private static final long FULL_HEAP_PERCENT = 75;
    private static final long HEAP_LOOK_MILLIS = Duration.ofMinutes(1).toMillis();
    private static final long HEAP_NOTICE_MILLIS = Duration.ofHours(1).toMillis();
    private static final long NO_ROOM_BYTES = 64L << 10;
    private static final long MIN_TIMED_SYNC_BYTES = 8L << 20;
    /** Receiving, loading and writing a snapshot over a gigabit link, until one has been timed. */
    private static final long ASSUMED_SYNC_BYTES_PER_SECOND = 25L << 20;

    private Outlook() {}

    static List<Suspicion> find(Scene scene) {
        List<Suspicion> found = new ArrayList<>();
        for (NodeStory node : scene.nodes) {
            Present present = node.evidence.present();
            if (present == null) {
                continue;
            }
            if (present.vitals().disk() != null) {
                disk(scene, node, present.vitals().disk(), found);
            }
            if (present.vitals().heap() != null) {
                heap(scene, node, present.vitals().heap(), found);
            }
            if (present.state() == Present.State.LEADING) {
                zxids(scene, node, present.zxid(), found);
                snapshot(scene, present.vitals().snapshotBytes(), found);
            }
            present.vitals().certificates().forEach(certificate -> certificate(scene, node, certificate, found));
        }
        return found;
    }

    private static void disk(Scene scene, NodeStory node, Vitals.Disk disk, List<Suspicion> found) {
        Long left = millisLeft(node.evidence.samples(), Sample::diskFreeBytes);
        String fact = "node " + node.id + " has " + Text.bytes(disk.freeBytes()) + " of "
                + Text.bytes(disk.totalBytes()) + " free at " + disk.path();
        if (disk.freeBytes() < NO_ROOM_BYTES) {
            found.add(scene.standing(
                    Cause.DISK_FULL,
                    node.id,
                    Severity.CRITICAL,
                    Failures.summary(Cause.DISK_FULL, "node " + node.id),
                    List.of(fact)));
        } else if (disk.freeBytes() < Math.max(2 * LAST_STEP_BYTES, disk.totalBytes() / 20)
                || (left != null && left < SOON_MILLIS)) {
            String trend = left == null ? "" : ", which at the present rate lasts " + Wording.length(left);
            found.add(scene.standing(Cause.DISK_SPACE, node.id, Severity.WARNING, fact + trend, List.of(fact)));
        }
    }

    /** One collection may leave old garbage behind, so the least that was left in the last minute counts. */
    private static void heap(Scene scene, NodeStory node, Vitals.Heap heap, List<Suspicion> found) {
        Event start = node.latest(EventKind.STARTED, Long.MAX_VALUE);
        List<Sample> run = node.evidence.samples().stream()
                .filter(sample ->
                        sample.heapAfterGcBytes() > 0 && (start == null || sample.timeMillis() > start.timeMillis()))
                .toList();
        long used = run.stream()
                .filter(sample -> sample.timeMillis() >= scene.window.toMillis() - HEAP_LOOK_MILLIS)
                .mapToLong(Sample::heapAfterGcBytes)
                .reduce(heap.afterGcBytes(), Math::min);
        Long left = millisLeft(run, sample -> heap.maxBytes() - sample.heapAfterGcBytes());
        long percent = heap.maxBytes() <= 0 ? 0 : heap.afterGcBytes() * 100 / heap.maxBytes();
        if (percent >= FULL_HEAP_PERCENT + 10
                || (percent > 0 && used * 100 / heap.maxBytes() >= FULL_HEAP_PERCENT)
                || (percent >= 50 && left != null && left < HEAP_NOTICE_MILLIS)) {
            String fact = "collections leave " + Text.bytes(heap.afterGcBytes()) + " of " + Text.bytes(heap.maxBytes())
                    + " in the heap of node " + node.id;
            String trend = left == null ? "" : ", which at the present rate is full in " + Wording.length(left);
            found.add(scene.standing(Cause.HEAP_FILLING, node.id, Severity.WARNING, fact + trend, List.of(fact)));
        }
    }

    private static void zxids(Scene scene, NodeStory leader, long zxid, List<Suspicion> found) {
        List<Sample> epoch = leader.evidence.samples().stream()
                .filter(sample -> Zxid.epoch(sample.zxid()) == Zxid.epoch(zxid))
                .toList();
        Long left = millisLeft(epoch, sample -> Zxid.MAX_COUNTER - Zxid.counter(sample.zxid()));
        long percent = Zxid.counter(zxid) * 100 / Zxid.MAX_COUNTER;
        if (scene.members != null && (percent >= 80 || (left != null && left < SOON_MILLIS))) {
            String summary = "epoch " + Zxid.epoch(zxid) + " has used " + percent + "% of its zxids"
                    + (left == null ? "" : ", and at the present rate ends in " + Wording.length(left));
            found.add(scene.standing(
                    Cause.ZXID_ROLLOVER,
                    null,
                    Severity.WARNING,
                    summary,
                    List.of("the leader is at " + Zxid.hex(zxid))));
        }
    }

    /** When the quantity reaches zero; null unless it fell in both halves of the record, as purging makes it saw. */
    private static @Nullable Long millisLeft(List<Sample> samples, ToLongFunction<Sample> quantity) {
        if (samples.size() < 3) {
            return null;
        }
        Sample first = samples.get(0);
        Sample last = samples.get(samples.size() - 1);
        long middle = quantity.applyAsLong(samples.get(samples.size() / 2));
        long left = quantity.applyAsLong(last);
        long elapsed = last.timeMillis() - first.timeMillis();
        if (elapsed < MIN_TREND_MILLIS || quantity.applyAsLong(first) <= middle || middle <= left) {
            return null;
        }
        return (long) ((double) left * elapsed / (quantity.applyAsLong(first) - left));
    }

    private static void snapshot(Scene scene, @Nullable Long bytes, List<Suspicion> found) {
        if (bytes == null || scene.members == null || scene.allTakeOverEarly()) {
            return;
        }
        long rate = ASSUMED_SYNC_BYTES_PER_SECOND;
        String basis = "assumed";
        for (Scene.Seen seen : scene.during(EventKind.SYNC_FINISHED, scene.window)) {
            Event sync = seen.event();
            if (sync.bytes() >= MIN_TIMED_SYNC_BYTES && sync.durationMillis() > 0) {
                rate = Math.max(1, sync.bytes() * 1000 / sync.durationMillis());
                basis = "measured at " + Wording.time(sync.timeMillis());
            }
        }
        long millis = (long) (1000.0 * bytes / rate);
        if (millis * 2 > scene.budgets.initMillis()) {
            String summary = "a full sync of " + Text.bytes(bytes) + " would take about " + Wording.length(millis)
                    + ", where " + scene.budgets.describeInit();
            found.add(scene.standing(
                    Cause.SNAPSHOT_TOO_LARGE,
                    null,
                    Severity.WARNING,
                    summary,
                    List.of(Text.bytes(rate) + " a second, " + basis)));
        }
    }

    private static void certificate(
            Scene scene, NodeStory node, Vitals.Certificate certificate, List<Suspicion> found) {
        long left = certificate.notAfterMillis() - scene.window.toMillis();
        if (left < CERTIFICATE_NOTICE_MILLIS) {
            String summary = "the certificate of the " + certificate.use() + " port of node " + node.id
                    + (left < 0 ? " has expired" : " expires in " + Wording.length(left));
            String fact = certificate.subject() + " is valid until " + Wording.time(certificate.notAfterMillis());
            found.add(scene.standing(
                            Cause.CERTIFICATE_EXPIRY,
                            node.id,
                            left < 0 ? Severity.CRITICAL : Severity.WARNING,
                            summary,
                            List.of(fact))
                    .withRemedy(renewal(certificate.use())));
        }
    }

    private static String renewal(String port) {
        String key = switch (port) {
            case "agent" -> "agent.tls.certFile";
            case "quorum" -> "ssl.quorum.keyStore.location";
            default -> "ssl.keyStore.location";
        };
        return "Put a current certificate into the file that " + key
                + " names, and the node takes it up. If init made the"
                + " authority, quorate cert renew does that, and with --new-authority it replaces one that is ending.";
    }
}
