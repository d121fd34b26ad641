package io.quorate.primary;

import static java.util.Objects.requireNonNull;

import io.quorate.tree.AccessList;
import io.quorate.tree.DataTree;
import io.quorate.tree.NodeChecksum;
import io.quorate.tree.Znode;
import io.quorate.txn.NodeKind;
import io.quorate.txn.Slice;
import io.quorate.txn.ZnodePath;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The tree as the transactions in flight will leave it. Each change here foretells, digest included, what applying does. */
final class PendingTree {
    private final DataTree tree;
    private final Draft draft;
    private final Growth growth;
    private final NodeChecksum checksums = new NodeChecksum();
    private final Map<ZnodePath, PendingNode> latest = new HashMap<>();
    private final ArrayDeque<PendingNode> inZxidOrder = new ArrayDeque<>();

    /** The closes in flight, oldest first: for each session the zxid at which all its ephemerals leave the tree. */
    private final Map<Long, Long> closing = new LinkedHashMap<>();

    private long digest;
    private long digestBeforeDraft;

    PendingTree(DataTree tree, Draft draft, Growth growth) {
        this.growth = growth;
        this.tree = tree;
        this.draft = draft;
    }

    long digest() {
        return digest;
    }

    void begin() {
        if (inZxidOrder.isEmpty()) {
            digest = tree.digest();
        }
        digestBeforeDraft = digest;
    }

    /** Undoes the draft's changes. */
    void rollBack() {
        while (!inZxidOrder.isEmpty() && inZxidOrder.getLast().zxid == draft.zxid()) {
            PendingNode undone = inZxidOrder.removeLast();
            if (undone.replaced == null) {
                latest.remove(undone.path);
            } else {
                latest.put(undone.path, undone.replaced);
            }
        }
        digest = digestBeforeDraft;
        growth.rollBack();
    }

    void retire(long appliedZxid) {
        while (!inZxidOrder.isEmpty() && inZxidOrder.getFirst().zxid <= appliedZxid) {
            PendingNode applied = inZxidOrder.removeFirst();
            applied.replaced = null;
            latest.remove(applied.path, applied);
        }
        if (!closing.isEmpty()) {
            Iterator<Long> zxids = closing.values().iterator();
            while (zxids.hasNext() && zxids.next() <= appliedZxid) {
                zxids.remove();
            }
        }
        growth.retire(appliedZxid);
    }

    @Nullable
    PendingNode find(ZnodePath anySpelling) {
        ZnodePath path = anySpelling.isRoot() ? ZnodePath.ROOT : anySpelling;
        PendingNode inFlight = latest.get(path);
        if (inFlight != null) {
            return inFlight.deleted ? null : inFlight;
        }
        Znode applied = tree.find(path);
        return applied == null || isClosedAway(applied) ? null : PendingNode.of(path, applied);
    }

    private boolean isClosedAway(Znode applied) {
        return !closing.isEmpty()
                && applied.kind() == NodeKind.EPHEMERAL
                && closing.containsKey(applied.ephemeralOwner());
    }

    PendingNode create(
            PendingNode parent,
            ZnodePath path,
            Slice data,
            AccessList acl,
            NodeKind kind,
            long ttlMillis,
            int counter) {
        growth.created(path, data.length(), kind, acl, parent.cversion == 0);
        // A counter that is no higher, as at the end of its range, changes nothing when the transaction is applied.
        boolean counted = counter > parent.cversion;
        changeChildren(parent, 1, counted ? counter : parent.cversion, counted ? draft.zxid() : parent.pzxid);
        PendingNode node = edit(new PendingNode(path));
        node.setCreated(draft.zxid(), draft.wallMillis(), kind, kind.owner(draft.session(), ttlMillis));
        node.acl = acl;
        node.dataLength = data.length();
        setChecksum(node, checksums.of(path, data, node));
        return node;
    }

    /** The node must exist. */
    void delete(ZnodePath path) {
        delete(requireNonNull(find(path.parent())), requireNonNull(find(path)));
    }

    void delete(PendingNode parent, PendingNode doomed) {
        detach(parent, doomed);
        PendingNode node = edit(doomed);
        node.deleted = true;
        setChecksum(node, 0);
    }

    /**
     * Deletes those of the candidates that are ephemerals of the draft's session, and lists them. The first call must
     * name all that the tree has, since those get no pending state of their own. Such a draft is never rolled back.
     */
    void deleteEphemerals(Collection<ZnodePath> candidates, List<ZnodePath> deleted) {
        boolean anyApplied = false;
        for (ZnodePath path : candidates) {
            PendingNode node = find(path);
            if (node == null || node.kind != NodeKind.EPHEMERAL || node.owner != draft.session()) {
                continue;
            }
            PendingNode parent = requireNonNull(find(path.parent()));
            if (node.zxid == PendingNode.APPLIED) {
                detach(parent, node);
                setChecksum(node, 0);
                anyApplied = true;
            } else {
                delete(parent, node);
            }
            deleted.add(path);
        }
        if (anyApplied) {
            closing.put(draft.session(), draft.zxid());
        }
    }

    private void detach(PendingNode parent, PendingNode doomed) {
        growth.deleted(doomed);
        changeChildren(parent, -1, parent.cversion, Math.max(parent.pzxid, draft.zxid()));
    }

    void setData(PendingNode before, Slice data, int version) {
        growth.resized(before, data.length());
        PendingNode node = edit(before);
        node.setModified(draft.zxid(), draft.wallMillis(), version);
        node.dataLength = data.length();
        setChecksum(node, checksums.of(node.path, data, node));
    }

    void setAcl(PendingNode before, AccessList acl, int aversion) {
        growth.aclReplaced(before.acl, acl);
        PendingNode node = edit(before);
        setChecksum(node, checksums.amend(node.checksum, 0, 0, node.aversion ^ aversion));
        node.acl = acl;
        node.aversion = aversion;
    }

    private void changeChildren(PendingNode before, int change, int cversion, long pzxid) {
        PendingNode parent = edit(before);
        setChecksum(parent, checksums.amend(parent.checksum, parent.pzxid ^ pzxid, parent.cversion ^ cversion, 0));
        parent.childCount += change;
        parent.cversion = cversion;
        parent.pzxid = pzxid;
    }

    private void setChecksum(PendingNode node, int checksum) {
        digest += NodeChecksum.share(node.path, checksum) - NodeChecksum.share(node.path, node.checksum);
        node.checksum = checksum;
    }

    /** The draft's own state of a node, which it may change. */
    private PendingNode edit(PendingNode current) {
        if (current.zxid == draft.zxid()) {
            return current;
        }
        PendingNode node = current.zxid == PendingNode.APPLIED ? current : current.copy();
        node.zxid = draft.zxid();
        node.replaced = latest.put(node.path, node);
        inZxidOrder.addLast(node);
        growth.edited();
        return node;
    }
}
