package io.quorate.config;

import io.quorate.client.limit.ClientSettings;
import io.quorate.host.MemoryBudget;
import io.quorate.primary.PrimarySettings;
import io.quorate.replica.ReplicaSettings;
import io.quorate.replica.Tuning;
import io.quorate.storage.StorageSettings;
import io.quorate.storage.disk.Compression;
import io.quorate.storage.history.HistorySettings;
import io.quorate.tree.TreeSettings;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/** Fills the settings record of each part of a node from zoo.cfg's keys. */
public final class PartSettings {
    private static final int MAX_FRAME_BYTES = 256 << 20;
    private static final int MIN_FRAME_BYTES = 1024;
    private static final int MIN_SNAPSHOTS = 3;
    private static final long MAX_KIB = 1L << 40;
    private static final int ANY = Integer.MAX_VALUE;

    private final NodeConfig config;
    private final Settings settings;
    private final MemoryBudget memory;

    public PartSettings(NodeConfig config) {
        this(config, MemoryBudget.ofHeap(Runtime.getRuntime().maxMemory()));
    }

    public PartSettings(NodeConfig config, MemoryBudget memory) {
        this.config = config;
        this.memory = memory;
        settings = config.settings();
    }

    /** Raises now what any part's keys would raise. */
    void check() {
        storage();
        clients();
        replica(tree(0), Set.of());
        slowSyncMillis();
        settings.flag("db.autocreate", true);
    }

    public TreeSettings tree(long hashSeed) {
        return new TreeSettings(settings.flag("digest.enabled", true), "yes".equals(settings.get("skipACL")), hashSeed);
    }

    public StorageSettings storage() {
        StorageSettings defaults = StorageSettings.defaults(config.dataDir());
        return new StorageSettings(
                config.dataDir(),
                config.dataLogDir(),
                settings.uses("snapCount", Math.max(2, settings.integer("snapCount", defaults.snapCount(), 0, ANY))),
                kibibytes("snapSizeLimitInKb", defaults.snapSizeLimitBytes(), MAX_KIB << 10),
                kibibytes("txnLogSizeLimitInKb", defaults.logSizeLimitBytes(), defaults.logSizeLimitBytes()),
                compression(),
                settings.flag("digest.enabled", true),
                settings.flag("snapshot.trust.empty", false),
                atLeast("autopurge.snapRetainCount", MIN_SNAPSHOTS, MIN_SNAPSHOTS),
                TimeUnit.HOURS.toMillis(atLeast("autopurge.purgeInterval", 0, 0)),
                packetBytes());
    }

    public HistorySettings history() {
        return storage().history(config.standalone());
    }

    /** The size of the largest transaction. */
    private int packetBytes() {
        int extraBytes = settings.integer("jute.maxbuffer.extrasize", frameBytes(), 0, MAX_FRAME_BYTES);
        return frameBytes() + Math.max(MIN_FRAME_BYTES, extraBytes);
    }

    /** A sync that takes longer is logged. */
    public int slowSyncMillis() {
        return settings.integer("fsync.warningthresholdms", 1000, 0, ANY);
    }

    private int atLeast(String key, int fallback, int least) {
        return settings.uses(key, Math.max(least, settings.integer(key, fallback, -ANY, ANY)));
    }

    private long kibibytes(String key, long fallbackBytes, long bytesIfNotPositive) {
        long kibibytes = settings.number(key, fallbackBytes >> 10, -MAX_KIB, MAX_KIB);
        return kibibytes > 0 ? kibibytes << 10 : bytesIfNotPositive;
    }

    private Compression compression() {
        String key = "snapshot.compression.method";
        String method = settings.get(key, "none").toLowerCase(Locale.ROOT);
        if (!Set.of("none", "gz", "snappy").contains(method)) {
            settings.uses(key, "none");
            settings.warn(key, "it is neither gz nor snappy, so snapshots are not compressed");
        }
        return method.equals("gz") ? Compression.GZIP : method.equals("snappy") ? Compression.SNAPPY : Compression.NONE;
    }

    public ClientSettings clients() {
        int least = sessionTimeout("minSessionTimeout", 2);
        int most = sessionTimeout("maxSessionTimeout", 20);
        if (least > most) {
            throw settings.error("minSessionTimeout", least + " ms is above maxSessionTimeout, " + most + " ms");
        }
        return new ClientSettings(
                // As on Apache, a standalone server's session ids start with 1.
                config.standalone() ? 1 : config.id(),
                least,
                most,
                frameBytes(),
                atLeast("maxClientCnxns", 60, 0),
                atLeast("maxCnxns", 0, 0),
                settings.flag("readonlymode.enabled", false),
                localSessions(),
                settings.flag("localSessionsUpgradingEnabled", false),
                settings.integer(
                        "quorate.clientHoldMillis", ClientSettings.defaults().holdMillis(), 0, ANY),
                PrimarySettings.graceMillis(config.tickMillis()),
                memory.clientBufferBytes(),
                memory.watchBytes(),
                memory.sessionBytes());
    }

    private int sessionTimeout(String key, int defaultTicks) {
        int millis = settings.integer(key, -1, -1, ANY);
        return settings.uses(key, millis == -1 ? defaultTicks * config.tickMillis() : millis);
    }

    private boolean localSessions() {
        return settings.flag("localSessionsEnabled", false) && !config.standalone();
    }

    private int frameBytes() {
        return settings.integer(
                "jute.maxbuffer", ClientSettings.defaults().maxFrameBytes(), MIN_FRAME_BYTES, MAX_FRAME_BYTES);
    }

    /** The schemes that ACLs may use come from the node's authentication. */
    public ReplicaSettings replica(TreeSettings tree, Set<String> aclSchemes) {
        int packetBytes = packetBytes();
        PrimarySettings defaults = PrimarySettings.defaults();
        PrimarySettings primary = new PrimarySettings(
                config.tickMillis(),
                packetBytes,
                aclSchemes,
                localSessions(),
                settings.flag("extendedTypesEnabled", false),
                settings.flag("enforceQuota", false),
                settings.flag("closeSessionTxn.enabled", true),
                settings.integer("znode.container.checkIntervalMs", defaults.sweepIntervalMillis(), 1, ANY),
                settings.integer("znode.container.maxPerMinute", defaults.maxSweptPerMinute(), 1, ANY),
                settings.number("znode.container.maxNeverUsedIntervalMs", 0, 0, Long.MAX_VALUE));
        return new ReplicaSettings(
                config.id(),
                config.self(),
                config.members().active(),
                config.members().pending(),
                config.tickMillis(),
                config.initLimit(),
                config.syncLimit(),
                settings.integer("quorate.takeOverMillis", ReplicaSettings.DEFAULT_TAKE_OVER_MILLIS, 50, ANY),
                config.reconfigEnabled(),
                config.standaloneEnabled(),
                config.sockets().observerMasterPort(),
                packetBytes,
                tree,
                primary,
                Tuning.of(memory));
    }
}
