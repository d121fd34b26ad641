package io.quorate.tree;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.quorate.txn.Slice;
import io.quorate.txn.Txn;
import io.quorate.txn.TxnBody;
import io.quorate.txn.ZnodePath;
import io.quorate.wire.Acl;
import io.quorate.wire.Identity;
import io.quorate.wire.Zxid;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The state that transactions build. The collections that it hands out are live views, which cannot be changed. */
public final class DataTree {
    /** The tree's digest just after a transaction. */
    public record DigestAt(long zxid, long digest) {}

    private static final Logger LOG = LoggerFactory.getLogger(DataTree.class);
    private static final AccessList READ_ONLY = new AccessList(List.of(new Acl(Acl.READ, Identity.ANYONE)));

    // Apache samples alike, so that members of either kind can be compared.
    private static final int DIGEST_SAMPLE_INTERVAL = 128;
    private static final int DIGEST_SAMPLES = 1024;

    private final TreeSettings settings;
    private final Znodes znodes;
    private final SessionTable sessions;
    private final Quotas quotas;
    private final Applier applier;
    private final long fuzzyUntilZxid;
    private final ArrayDeque<DigestAt> recentDigests = new ArrayDeque<>();
    private long lastZxid;
    private long digestMismatches;
    private long firstMismatchZxid;
    private long misfits;

    /** The four built-in nodes, at zxid 0. */
    public DataTree(TreeSettings settings) {
        this(settings, rootAlone(settings), new LinkedHashMap<>(), 0, 0);
        ensureBuiltIn(ZnodePath.SYSTEM, AccessList.OPEN, 0);
        ensureBuiltIn(ZnodePath.QUOTA, AccessList.OPEN, 0);
        ensureConfigNode();
    }

    DataTree(TreeSettings settings, Znodes znodes, Map<Long, Integer> sessions, long zxid, long fuzzyUntilZxid) {
        this.settings = settings;
        this.znodes = znodes;
        this.sessions = new SessionTable(sessions);
        this.quotas = new Quotas(znodes);
        this.applier = new Applier(settings, znodes, quotas, this.sessions);
        this.lastZxid = zxid;
        this.fuzzyUntilZxid = fuzzyUntilZxid;
    }

    private static Znodes rootAlone(TreeSettings settings) {
        return new Znodes(new AclTable(), settings.hashSeed(), Slice.EMPTY, new StoredStat(), AclTable.OPEN_ID);
    }

    /** Applies a transaction, live or replayed. One that does not decode throws before anything has changed. */
    public void apply(Txn txn, TreeListener listener) {
        TxnBody body = txn.decode();
        long zxid = txn.zxid();
        znodes.hierarchy().generations().noticeReleases();
        lastZxid = Math.max(lastZxid, zxid);
        long misfitsBefore = applier.misfits();
        applier.apply(txn, body.op(), listener);
        if (applier.misfits() != misfitsBefore && zxid > fuzzyUntilZxid && misfits++ == 0) {
            LOG.warn(
                    "Transaction {} does not fit the tree: its znode is missing, or exists already. That is harmless"
                            + " only just after a snapshot from before Apache ZooKeeper 3.6.",
                    Zxid.hex(zxid));
        }
        if (settings.digestEnabled() && zxid >= fuzzyUntilZxid) {
            checkDigest(zxid, body);
        }
    }

    private void checkDigest(long zxid, TxnBody body) {
        if (body.hasDigest() && body.digest() != digest() && digestMismatches++ == 0) {
            firstMismatchZxid = zxid;
            LOG.error(
                    "After transaction {} the tree's digest is {}, but its leader's was {}."
                            + " 'quorate status' shows whether the trees differ.",
                    Zxid.hex(zxid),
                    digest(),
                    body.digest());
        }
        if (zxid % DIGEST_SAMPLE_INTERVAL == 0) {
            if (recentDigests.size() == DIGEST_SAMPLES) {
                recentDigests.removeFirst();
            }
            recentDigests.addLast(new DigestAt(zxid, digest()));
        }
    }

    /** Writes /zookeeper/config with no transaction. A tree from release 3.4 gets the node now. */
    public void setConfig(String text, long version, long wallMillis) {
        znodes.setData(ZnodePath.CONFIG, ensureConfigNode(), Slice.of(text.getBytes(UTF_8)), version, wallMillis, -1);
    }

    private Object ensureConfigNode() {
        return ensureBuiltIn(ZnodePath.CONFIG, READ_ONLY, -1);
    }

    private Object ensureBuiltIn(ZnodePath path, AccessList acl, int aversion) {
        Object found = znodes.hierarchy().find(path);
        if (found != null) {
            return found;
        }
        StoredStat stat = new StoredStat();
        stat.aversion = aversion;
        requireNonNull(znodes.hierarchy().open(path.parent()));
        return requireNonNull(znodes.add(path, Slice.EMPTY, stat, znodes.acls().acquire(acl)));
    }

    /** An image at {@link #lastZxid}. Its cost grows with sessions and distinct ACLs, but not with znodes. */
    public TreeImage freeze() {
        return new FrozenTree(lastZxid, znodes, sessions.timeouts());
    }

    /** The znode at a path, which need not be valid. */
    public @Nullable Znode find(ZnodePath path) {
        Object found = znodes.hierarchy().find(path);
        return found == null ? null : znodes.view(found);
    }

    public @Nullable Znode find(String path) {
        return find(ZnodePath.of(path));
    }

    /** Visits {@code top} and all below it; nothing if it is missing. */
    public TreeWalk walk(ZnodePath top, TreeWalk.Order order) {
        return znodes.walk(top, order);
    }

    /** Whether a caller has at least one of the permissions in {@code perms}. */
    public boolean permits(AccessList acl, int perms, List<Identity> identities) {
        return settings.skipAcl() || acl.grants(perms, identities);
    }

    /** The nearest quota that encloses a path. */
    public @Nullable Quota quotaCovering(ZnodePath path) {
        return quotas.covering(path);
    }

    /** The timeout in milliseconds of each global session, by id. */
    public Map<Long, Integer> sessions() {
        return sessions.timeouts();
    }

    public Set<ZnodePath> ephemerals(long session) {
        return Collections.unmodifiableSet(znodes.ephemerals().getOrDefault(session, Set.of()));
    }

    /** The sessions, alive or not, that own an ephemeral. */
    public Set<Long> ephemeralOwners() {
        return Collections.unmodifiableSet(znodes.ephemerals().keySet());
    }

    /** Containers and TTL nodes. */
    public Set<ZnodePath> sweepable() {
        return Collections.unmodifiableSet(znodes.sweepable());
    }

    public TreeSettings settings() {
        return settings;
    }

    public long lastZxid() {
        return lastZxid;
    }

    public long digest() {
        return znodes.digest();
    }

    /**
     * Equal on replicas that have applied the same transactions. Unlike the digest it covers ACLs, sessions and quota
     * limits too. It is kept whether or not digests are enabled.
     */
    public long fingerprint() {
        return znodes.fingerprint() + sessions.fingerprint();
    }

    /**
     * Rises with each transaction that does not fit the tree, or whose digest differs from the tree's. Either this tree
     * or the leader's may be wrong, or neither, so an alarm is a reason to compare and proves nothing.
     */
    public long alarms() {
        return misfits + digestMismatches;
    }

    /** The root counts once. Apache's monitoring counts it twice. */
    public long nodeCount() {
        return znodes.hierarchy().root().descendants + 1L;
    }

    public long ephemeralCount() {
        return znodes.ephemeralCount();
    }

    /** How many distinct ACLs are in use, besides the open one. */
    public int aclCount() {
        return znodes.acls().size();
    }

    /** What znodes and ACLs take on the heap; see {@link Footprint}. */
    public long footprintBytes() {
        return znodes.footprintBytes();
    }

    /** How many znodes have this list. For the open one, which takes no room, 0. */
    public int holdersOf(AccessList acl) {
        return znodes.acls().holdersOf(acl);
    }

    /** What open images keep alive beside the tree, since writes have replaced it. */
    public long imageBytes() {
        return znodes.hierarchy().generations().keptBytes();
    }

    /** Takes back open images, the dearest first, until the rest keep no more than this. Returns how many. */
    public int giveUpImagesOver(long limitBytes) {
        int count = 0;
        while (imageBytes() > limitBytes && znodes.hierarchy().generations().giveUpDearest()) {
            count++;
        }
        return count;
    }

    /** The bytes of all paths and all data. */
    public long approximateDataSize() {
        return znodes.pathAndDataBytes();
    }

    /** After how many transactions the digest differed from the leader's. */
    public long digestMismatches() {
        return digestMismatches;
    }

    /** 0 if there was no mismatch. */
    public long firstMismatchZxid() {
        return firstMismatchZxid;
    }

    /** A copy of the latest samples, oldest first. */
    public List<DigestAt> recentDigests() {
        return List.copyOf(recentDigests);
    }
}
