package io.quorate.cli.undelete;

import io.quorate.primary.Primary;
import io.quorate.primary.PrimarySettings;
import io.quorate.primary.Reconfigurer;
import io.quorate.tree.DataTree;
import io.quorate.tree.TreeListener;
import io.quorate.tree.TreeSettings;
import io.quorate.tree.TreeWalk;
import io.quorate.txn.NodeKind;
import io.quorate.txn.Txn;
import io.quorate.txn.WriteRequest;
import io.quorate.txn.ZnodePath;
import io.quorate.wire.Acl;
import io.quorate.wire.ErrorCode;
import io.quorate.wire.OpCode;
import io.quorate.wire.WireWriter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.Set;

/** A history as a real leader writes it, refused writes and sweeps included. */
final class Story implements Reconfigurer {
    static final long TTL_MILLIS = 3_600_000;

    final DataTree tree = new DataTree(TreeSettings.defaults());

    private final Primary primary = new Primary(
            tree, new PrimarySettings(2000, 1 << 20, Set.of(), false, true, true, true, 60_000, 10_000, 0), 0, this);
    private final List<Txn> log = new ArrayList<>();
    private final Random random;
    private long nowMillis;
    private long sessions;

    Story(Random random) {
        this.random = random;
    }

    long open() {
        commit(WriteRequest.createSession(++sessions, Integer.MAX_VALUE / 2), 1);
        return sessions;
    }

    void close(long session) {
        write(session, OpCode.CLOSE_SESSION, new WireWriter());
    }

    void create(long session, String path, NodeKind kind) {
        WireWriter body = new WireWriter().writeString(path).writeBuffer(null).writeAcls(Acl.OPEN);
        switch (kind) {
            case PERSISTENT -> write(session, OpCode.CREATE, body.writeInt(0));
            case EPHEMERAL -> write(session, OpCode.CREATE, body.writeInt(1));
            case CONTAINER -> write(session, OpCode.CREATE_CONTAINER, body.writeInt(4));
            case TTL -> write(session, OpCode.CREATE_TTL, body.writeInt(5).writeLong(TTL_MILLIS));
        }
    }

    void set(long session, String path) {
        write(
                session,
                OpCode.SET_DATA,
                new WireWriter().writeString(path).writeBuffer(new byte[1]).writeInt(-1));
    }

    /** Several are a multi. */
    void delete(long session, List<String> paths) {
        WireWriter body = new WireWriter();
        if (paths.size() == 1) {
            write(session, OpCode.DELETE, body.writeString(paths.get(0)).writeInt(-1));
            return;
        }
        for (String path : paths) {
            body.writeInt(OpCode.DELETE).writeBool(false).writeInt(-1);
            body.writeString(path).writeInt(-1);
        }
        write(session, OpCode.MULTI, body.writeInt(-1).writeBool(true).writeInt(-1));
    }

    /** One ordinary write in a subtree, which may be refused. Znodes whose names begin with z stay. */
    void work(long session, String top, boolean mayDelete) {
        List<String> paths = childrenFirst(top);
        if (paths.isEmpty()) {
            create(session, top, NodeKind.PERSISTENT);
            return;
        }
        String path = paths.get(random.nextInt(paths.size()));
        switch (random.nextInt(8)) {
            case 0 -> set(session, path);
            case 1 -> delete(session, List.of(path, "/absent"));
            case 2 -> {
                create(session, top + "/lock", NodeKind.EPHEMERAL);
                delete(session, List.of(top + "/lock"));
            }
            case 3 -> {
                if (mayDelete && !path.equals(top) && !path.contains("/z-")) {
                    delete(session, List.of(path));
                }
            }
            default -> {
                List<NodeKind> kinds = List.of(NodeKind.values());
                create(session, path + "/n" + log.size(), kinds.get(random.nextInt(kinds.size())));
            }
        }
    }

    void pass(long millis) {
        for (long end = nowMillis + millis; nowMillis < end; ) {
            nowMillis = Math.min(end, nowMillis + 10_000);
            primary.due(nowMillis, nowMillis).forEach(request -> commit(request, Primary.SERVER));
        }
    }

    List<String> childrenFirst(String top) {
        List<String> paths = new ArrayList<>();
        for (TreeWalk walk = tree.walk(ZnodePath.of(top), TreeWalk.Order.BY_NAME); walk.next(); ) {
            paths.add(walk.path().toString());
        }
        Collections.reverse(paths);
        return paths;
    }

    List<String> lasting(String top) {
        return childrenFirst(top).stream()
                .filter(path -> tree.find(path).kind() != NodeKind.EPHEMERAL)
                .toList();
    }

    /** Searches the log above a zxid. */
    Findings search(String top, long afterZxid) {
        DeletionSearch search = new DeletionSearch(ZnodePath.of(top), afterZxid == 0);
        log.stream()
                .filter(txn -> txn.zxid() > afterZxid)
                .forEach(txn -> search.accept(txn, txn.decode().op()));
        return search.finish();
    }

    private void write(long session, int opcode, WireWriter body) {
        commit(new WriteRequest(session, 1, opcode, body.toByteArray(), List.of()), 1);
    }

    private void commit(WriteRequest request, long through) {
        Txn txn = primary.prepare(request, through, tree.lastZxid() + 1, nowMillis, nowMillis);
        tree.apply(txn, TreeListener.NONE);
        primary.applied(txn.zxid());
        log.add(txn);
    }

    @Override
    public boolean enabled() {
        return false;
    }

    @Override
    public Verdict judge(String joining, String leaving, String newMembers, long fromVersion, long newZxid) {
        return new Verdict(ErrorCode.RECONFIG_DISABLED, "");
    }
}
