package io.quorate.agent.recorder;

import io.quorate.agent.api.recording.Event;
import io.quorate.agent.api.recording.EventKind;
import io.quorate.agent.api.recording.Histograms;
import io.quorate.agent.api.recording.Sample;
import io.quorate.agent.api.recording.Vitals;
import io.quorate.config.NodeConfig;
import io.quorate.security.Keyring;
import io.quorate.server.Server;
import io.quorate.storage.StorageListener;
import java.io.IOException;
import java.nio.file.FileStore;
import java.nio.file.Files;
import java.util.function.Consumer;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/** The node's measurements as they stand, and its latencies since the last sample. For any thread. */
final class Gauges implements StorageListener {
    private static final long SAMPLE_MILLIS = 10_000;
    /** Within 7%, which keeps a sample inside its slot. */
    private static final int DIGITS = 1;

    private final NodeConfig config;
    private final Certificates certificates;
    private final Consumer<Event> outliers;
    private final Histogram syncs = new Histogram(Histograms.MAX_MICROS, DIGITS);
    private final Histogram pauses = new Histogram(Histograms.MAX_MICROS, DIGITS);
    private long sampledMillis = System.currentTimeMillis();
    private long lastLongestSyncMicros;
    private long lastLongestPauseMicros;
    private @Nullable FileStore logVolume;
    private @Nullable FileStore dataVolume;
    private volatile long syncStartNanos;
    private volatile boolean syncing;
    private volatile long zxid;
    private volatile @Nullable Long snapshotBytes;
    private volatile Vitals.@Nullable Disk disk;
    private volatile @Nullable GcWatch gc;

    Gauges(Server server, @Nullable Keyring agentKeys, Consumer<Event> outliers) {
        this.config = server.config();
        this.certificates = new Certificates(server.security(), agentKeys);
        this.outliers = outliers;
    }

    @Override
    public void syncStarted() {
        syncStartNanos = System.nanoTime();
        syncing = true;
    }

    @Override
    public void syncFinished(long durationNanos, int txns, long bytes) {
        syncing = false;
        synchronized (this) {
            syncs.recordValue(Histograms.clamp(durationNanos / 1000));
        }
        long millis = durationNanos / 1_000_000;
        if (millis >= Event.OUTLIER_MILLIS) {
            outliers.accept(Event.of(System.currentTimeMillis(), EventKind.SLOW_FSYNC, "")
                    .lasting(millis)
                    .withBytes(bytes));
        }
    }

    @Override
    public void snapshotFinished(long snapshotZxid, long durationNanos, long bytes) {
        if (bytes > 0) {
            snapshotBytes = bytes;
        }
    }

    /** The server stops, and the recorder hears of that. */
    @Override
    public void failed(IOException cause) {
        syncing = false;
    }

    void reached(long appliedZxid) {
        zxid = appliedZxid;
    }

    GcWatch watchCollections() {
        GcWatch watch = new GcWatch(this::paused);
        watch.start();
        gc = watch;
        return watch;
    }

    private void paused(Event pause) {
        synchronized (this) {
            pauses.recordValue(Histograms.clamp(pause.durationMillis() * 1000));
        }
        if (pause.durationMillis() >= Event.OUTLIER_MILLIS) {
            outliers.accept(pause);
        }
    }

    /** From one thread, which a hung volume may hold up. */
    void readDisks() {
        try {
            logVolume = logVolume != null ? logVolume : Files.getFileStore(config.dataLogDir());
            dataVolume = dataVolume != null ? dataVolume : Files.getFileStore(config.dataDir());
            long logFree = logVolume.getUsableSpace();
            long dataFree = dataVolume.getUsableSpace();
            boolean shared = logVolume.name().equals(dataVolume.name());
            disk = logFree <= dataFree
                    ? new Vitals.Disk(config.dataLogDir().toString(), logFree, logVolume.getTotalSpace(), shared)
                    : new Vitals.Disk(config.dataDir().toString(), dataFree, dataVolume.getTotalSpace(), shared);
        } catch (IOException e) {
            disk = null;
        }
    }

    void sampleIfDue(long nowMillis, Consumer<Sample> samples) {
        if (Math.abs(nowMillis - sampledMillis) >= SAMPLE_MILLIS) {
            sampledMillis = nowMillis;
            samples.accept(sample(nowMillis, true));
        }
    }

    Sample unfinished(long nowMillis) {
        return sample(nowMillis, false);
    }

    /** The log writer waits for this lock, so it is held for the copy and not for the encoding. */
    private Sample sample(long nowMillis, boolean reset) {
        Histogram syncsSoFar;
        Histogram pausesSoFar;
        synchronized (this) {
            syncsSoFar = syncs.copy();
            pausesSoFar = pauses.copy();
            if (reset) {
                lastLongestSyncMicros = syncs.getMaxValue();
                lastLongestPauseMicros = pauses.getMaxValue();
                syncs.reset();
                pauses.reset();
            }
        }
        Vitals vitals = vitals();
        return new Sample(
                nowMillis,
                zxid,
                vitals.disk() == null ? 0 : vitals.disk().freeBytes(),
                vitals.heap() == null ? 0 : vitals.heap().afterGcBytes(),
                Histograms.encode(syncsSoFar),
                Histograms.encode(pausesSoFar));
    }

    /** In the last ten to twenty seconds. */
    synchronized long longestSyncMicros() {
        return Math.max(lastLongestSyncMicros, syncs.getMaxValue());
    }

    synchronized long longestPauseMicros() {
        return Math.max(lastLongestPauseMicros, pauses.getMaxValue());
    }

    Vitals vitals() {
        GcWatch watch = gc;
        long inProgress = syncing ? Math.max(0, System.nanoTime() - syncStartNanos) / 1_000_000 : 0;
        return new Vitals(watch == null ? null : watch.heap(), disk, inProgress, snapshotBytes, certificates.current());
    }
}
