package io.quorate.primary;

import io.quorate.tree.DataTree;
import io.quorate.txn.NodeKind;
import io.quorate.txn.ZnodePath;
import io.quorate.wire.ErrorCode;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;

/** Finds the containers and TTL nodes whose time has come, a few at a time so that clients do not wait for it. */
final class Sweeper {
    private static final int MAX_EXAMINED_AT_ONCE = 1000;
    private static final int MINUTE_MILLIS = 60_000;

    private final DataTree tree;
    private final PendingTree pending;
    private final PrimarySettings settings;
    private ArrayDeque<ZnodePath> unexamined = new ArrayDeque<>();
    private long nextRoundMillis;
    private long nextMinuteMillis;
    private int sweptThisMinute;

    Sweeper(DataTree tree, PendingTree pending, PrimarySettings settings, long nowMillis) {
        this.tree = tree;
        this.pending = pending;
        this.settings = settings;
        this.nextRoundMillis = nowMillis + settings.sweepIntervalMillis();
        this.nextMinuteMillis = nowMillis;
    }

    List<ZnodePath> sweep(long nowMillis, long wallMillis) {
        if (nowMillis >= nextMinuteMillis) {
            nextMinuteMillis = nowMillis + MINUTE_MILLIS;
            sweptThisMinute = 0;
        }
        if (nowMillis >= nextRoundMillis && unexamined.isEmpty()) {
            nextRoundMillis = nowMillis + settings.sweepIntervalMillis();
            unexamined = new ArrayDeque<>(tree.sweepable());
        }
        List<ZnodePath> overdue = new ArrayList<>();
        for (int left = Math.min(MAX_EXAMINED_AT_ONCE, unexamined.size());
                left > 0 && sweptThisMinute < settings.maxSweptPerMinute();
                left--) {
            ZnodePath path = unexamined.removeFirst();
            if (judge(path, wallMillis) == ErrorCode.OK) {
                overdue.add(path);
                sweptThisMinute++;
            }
        }
        return overdue;
    }

    /** Whether a node may be swept. Writes in flight count, so one that has just been renewed stays. */
    ErrorCode judge(ZnodePath path, long wallMillis) {
        PendingNode node = pending.find(path);
        if (node == null) {
            return ErrorCode.NO_NODE;
        }
        if (node.childCount > 0) {
            return ErrorCode.NOT_EMPTY;
        }
        long idleMillis = wallMillis - node.mtime;
        long maxNeverUsed = settings.maxNeverUsedMillis();
        boolean overdue = switch (node.kind) {
            case CONTAINER -> node.cversion > 0 || (maxNeverUsed > 0 && idleMillis > maxNeverUsed);
            case TTL -> idleMillis > NodeKind.ttlMillis(node.owner);
            case PERSISTENT, EPHEMERAL -> false;
        };
        return overdue ? ErrorCode.OK : ErrorCode.BAD_VERSION;
    }
}
