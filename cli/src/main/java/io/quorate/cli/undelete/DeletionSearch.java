package io.quorate.cli.undelete;

import io.quorate.txn.NodeKind;
import io.quorate.txn.Txn;
import io.quorate.txn.TxnOp;
import io.quorate.txn.ZnodePath;
import io.quorate.wire.OpCode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds where the deletion of a subtree began. The log has no recursive delete, only single ones, so it gathers them into
 * runs: a session's deletes in the subtree, until it pauses or writes there. What other sessions do meanwhile is no part
 * of a run. It sees each transaction once, and holds the latest runs and the subtree's ephemerals.
 */
final class DeletionSearch {
    /** Longer than an election, or than the listing of a million children. */
    static final long PAUSE_MILLIS = 60_000;

    /** A leader looks for empty containers once a minute, and removes one level each time. */
    static final long SWEEP_MILLIS = 5 * 60_000;

    /** So many deletes in a row are a program's walk of the tree. */
    static final int BULK = 100;

    private static final int MAX_RUNS = 10_000;
    private static final int MAX_OTHERS = 3;

    private static final class Run {
        final long session;
        final long beforeZxid;
        final long firstZxid;
        final long firstMillis;
        final long writesBefore;
        final ZnodePath firstPath;
        ZnodePath lastPath;
        long lastZxid;
        long lastMillis;
        long znodes;
        long createsBeforeEnd;
        boolean whole;
        boolean beginningSeen;

        Run(Txn first, long beforeZxid, long writesBefore, ZnodePath path) {
            session = first.session();
            this.beforeZxid = beforeZxid;
            firstZxid = first.zxid();
            firstMillis = first.timeMillis();
            this.writesBefore = writesBefore;
            firstPath = path.copy();
            lastPath = firstPath;
        }

        /** A recursive delete that is complete ends above its first znode. */
        boolean cutShort() {
            return znodes >= BULK && !whole && !firstPath.isBelow(lastPath);
        }
    }

    private final ZnodePath top;
    private final boolean fromTheBeginning;

    /** By session, the runs that may yet go on. */
    private final Map<Long, Run> open = new LinkedHashMap<>();

    /** Those that deleted more than ephemerals, in the order of their last deletes. */
    private final Set<Run> runs = new LinkedHashSet<>();

    /** Sessions of which it is known that they were not deleting when the logs began. */
    private final Set<Long> seenAtRest = new HashSet<>();

    private final Map<ZnodePath, Long> ephemeralOwners = new HashMap<>();
    private final Map<Long, Set<ZnodePath>> ephemerals = new HashMap<>();
    private @Nullable Run latest;
    private long firstZxid;
    private long firstMillis;
    private long lastZxid;
    private long lastMillis;
    private long lastRemovalMillis;
    private long writes;
    private long writesAtLatest;
    private long creates;
    private boolean topCreated;
    private boolean topDeleted;

    /** With {@code fromTheBeginning}, the first transaction to come is the cluster's very first. */
    DeletionSearch(ZnodePath top, boolean fromTheBeginning) {
        this.top = top;
        this.fromTheBeginning = fromTheBeginning;
    }

    void accept(Txn txn, TxnOp op) {
        if (firstZxid == 0) {
            firstZxid = txn.zxid();
            firstMillis = txn.timeMillis();
            lastZxid = firstZxid - 1;
        }
        if (op instanceof TxnOp.CloseSession) {
            open.remove(txn.session());
            ephemerals.getOrDefault(txn.session(), Set.of()).forEach(ephemeralOwners::remove);
            ephemerals.remove(txn.session());
        } else if (op instanceof TxnOp.CreateSession) {
            // One that moves to another node is logged in the same way.
            if (!open.containsKey(txn.session())) {
                rest(txn);
            }
        } else if (op instanceof TxnOp.Multi multi) {
            take(txn, multi.failed() ? List.of() : multi.steps());
        } else {
            take(txn, List.of(op));
        }
        lastZxid = txn.zxid();
        lastMillis = txn.timeMillis();
    }

    private void take(Txn txn, List<TxnOp> steps) {
        List<ZnodePath> deleted = new ArrayList<>();
        Set<ZnodePath> created = new HashSet<>();
        boolean wrote = false;
        for (TxnOp step : steps) {
            if (step instanceof TxnOp.Delete delete && covers(delete.path())) {
                // One that came and went in this transaction only moved a counter.
                if (created.remove(delete.path())) {
                    creates -= forgetEphemeral(delete.path()) ? 0 : 1;
                } else {
                    deleted.add(delete.path());
                }
            } else if (step instanceof TxnOp.Create create && covers(create.path())) {
                wrote = true;
                created.add(create.path());
                noteCreate(txn.session(), create);
            } else if (step instanceof TxnOp.SetData set && covers(set.path())) {
                wrote = true;
                writes += ephemeralOwners.containsKey(set.path()) ? 0 : 1;
            }
        }
        if (wrote) {
            rest(txn);
        }
        if (!deleted.isEmpty() && txn.type() == OpCode.DELETE_CONTAINER) {
            swept(txn, deleted.get(0));
        } else if (!deleted.isEmpty()) {
            extend(runOf(txn, deleted.get(0)), txn, deleted);
        }
        if (wrote) {
            rest(txn);
            topDeleted &= !created.contains(top);
        }
    }

    private boolean covers(ZnodePath path) {
        return top.isRoot() ? !path.isBelow(ZnodePath.SYSTEM) : path.equals(top) || path.isBelow(top);
    }

    private void noteCreate(long session, TxnOp.Create create) {
        topCreated |= create.path().equals(top);
        if (create.kind() == NodeKind.EPHEMERAL) {
            ZnodePath path = create.path().copy();
            ephemeralOwners.put(path, session);
            ephemerals.computeIfAbsent(session, owner -> new HashSet<>()).add(path);
        } else {
            writes++;
            creates++;
        }
    }

    private boolean forgetEphemeral(ZnodePath path) {
        Long owner = ephemeralOwners.remove(path);
        Set<ZnodePath> owned = owner == null ? null : ephemerals.get(owner);
        return owned != null && owned.remove(path);
    }

    private void rest(Txn txn) {
        open.remove(txn.session());
        if (nearTheStart(txn)) {
            seenAtRest.add(txn.session());
        }
    }

    private boolean nearTheStart(Txn txn) {
        return !fromTheBeginning && !topCreated && txn.timeMillis() - firstMillis <= PAUSE_MILLIS;
    }

    private Run runOf(Txn txn, ZnodePath firstPath) {
        Run run = open.get(txn.session());
        if (run == null || txn.timeMillis() - run.lastMillis > PAUSE_MILLIS) {
            run = new Run(txn, lastZxid, writes, firstPath);
            run.beginningSeen = !nearTheStart(txn) || seenAtRest.contains(txn.session());
            open.put(txn.session(), run);
            dropOldest(open.keySet());
        }
        return run;
    }

    private void extend(Run run, Txn txn, List<ZnodePath> deleted) {
        long lasting = deleted.stream().filter(path -> !forgetEphemeral(path)).count();
        run.znodes += lasting;
        run.lastPath = deleted.get(deleted.size() - 1).copy();
        run.lastZxid = txn.zxid();
        run.lastMillis = txn.timeMillis();
        if (lasting > 0) {
            run.createsBeforeEnd = creates;
            runs.remove(run);
            runs.add(run);
            dropOldest(runs);
            latest = run;
            writesAtLatest = writes;
            lastRemovalMillis = txn.timeMillis();
        }
        if (deleted.contains(top)) {
            run.whole = true;
            topDeleted = true;
            open.clear();
        }
    }

    /** A container that a client has just emptied is part of that client's deletion. */
    private void swept(Txn txn, ZnodePath path) {
        Run cause = latest;
        boolean caused = cause != null
                && !cause.whole
                && writes == writesAtLatest
                && cause.lastPath.isBelow(path)
                && txn.timeMillis() - lastRemovalMillis <= SWEEP_MILLIS;
        if (cause != null && caused) {
            extend(cause, txn, List.of(path));
        } else if (path.equals(top)) {
            Run own = new Run(txn, lastZxid, writes, path);
            own.beginningSeen = true;
            extend(own, txn, List.of(path));
        }
    }

    private static void dropOldest(Set<?> items) {
        if (items.size() > MAX_RUNS) {
            items.remove(items.iterator().next());
        }
    }

    Findings finish() {
        List<Run> rest = new ArrayList<>(runs);
        if (rest.isEmpty()) {
            return new Findings(null, List.of(), false, topDeleted, fromTheBeginning, firstZxid, firstMillis);
        }
        int meant = meant(rest);
        Run last = rest.get(meant);
        List<Run> parts = withForerunners(rest.subList(0, meant + 1));
        rest.removeAll(new HashSet<>(parts));
        List<Deletion> others = rest.stream()
                .map(run -> join(List.of(run)))
                .sorted(Comparator.comparingLong(Deletion::znodes)
                        .thenComparingLong(Deletion::lastZxid)
                        .reversed())
                .limit(MAX_OTHERS)
                .toList();
        Deletion deletion = join(parts);
        boolean grave = (last.whole || last.cutShort()) && creates - last.createsBeforeEnd < deletion.znodes();
        return new Findings(deletion, others, grave, topDeleted, fromTheBeginning, firstZxid, firstMillis);
    }

    /**
     * The latest run. But programs go on creating and deleting in what is left of their subtree, or in a new one, so a grave
     * deletion goes first for as long as it accounts for more of what is missing.
     */
    private int meant(List<Run> all) {
        Run newest = all.get(all.size() - 1);
        for (int index = all.size() - 1; index >= 0; index--) {
            Run run = all.get(index);
            if (lastMillis - run.lastMillis > Findings.GRAVE_MILLIS) {
                break;
            }
            long missing = run.znodes - (creates - run.createsBeforeEnd);
            if ((run.whole || run.cutShort()) && (index == all.size() - 1 || missing > newest.znodes)) {
                return index;
            }
            if (run.whole) {
                break;
            }
        }
        return all.size() - 1;
    }

    /**
     * The last run, and those of other sessions that it finished: a recursive delete that was cut short, or single deletes
     * that emptied the top by hand.
     */
    private List<Run> withForerunners(List<Run> all) {
        Run last = all.get(all.size() - 1);
        List<Run> parts = new ArrayList<>(List.of(last));
        Run first = last;
        boolean byHand = last.whole && last.znodes == 1 && last.session != 0;
        for (int index = all.size() - 2; index >= 0; index--) {
            Run earlier = all.get(index);
            if (earlier.whole || first.firstMillis - earlier.lastMillis > PAUSE_MILLIS) {
                break;
            }
            boolean undisturbed = earlier.writesBefore >= first.writesBefore;
            byHand &= undisturbed && earlier.znodes == 1;
            if (byHand || (undisturbed && earlier.cutShort())) {
                parts.add(earlier);
                first = earlier.firstZxid < first.firstZxid ? earlier : first;
            }
        }
        return parts;
    }

    /** The run that ended last comes first. */
    private static Deletion join(List<Run> parts) {
        Run last = parts.get(0);
        Run first = parts.stream()
                .min(Comparator.comparingLong(run -> run.firstZxid))
                .orElseThrow();
        return new Deletion(
                first.session,
                first.beforeZxid,
                first.firstZxid,
                first.firstMillis,
                last.lastZxid,
                last.lastMillis,
                parts.stream().mapToLong(run -> run.znodes).sum(),
                last.whole,
                first.beginningSeen);
    }
}
