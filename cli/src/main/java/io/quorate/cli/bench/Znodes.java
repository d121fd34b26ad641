package io.quorate.cli.bench;

import static io.quorate.cli.bench.Requests.path;

import io.quorate.wire.ErrorCode;
import io.quorate.wire.OpCode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;

/** The subtree that a benchmark works in: its names, its values, and its making and removal. */
final class Znodes {
    private static final int SETUP_BYTES_IN_FLIGHT = 256 * 1024;
    private static final int NAME_DIGITS = 10;

    /** Where the number of children is in a stat. */
    private static final int STAT_CHILDREN_OFFSET = 56;

    private final Fleet fleet;
    private final List<Session> sessions;
    private final String root;
    private final byte[] rootPath;
    private final byte[] value;

    Znodes(Fleet fleet, List<Session> sessions, String root, int valueBytes) {
        this.fleet = fleet;
        this.sessions = sessions;
        this.root = root;
        this.rootPath = path(root);
        this.value = new byte[valueBytes];
        new Random(0).nextBytes(value);
    }

    String root() {
        return root;
    }

    byte[] rootPath() {
        return rootPath;
    }

    byte[] value() {
        return value;
    }

    byte[] child(long n) {
        return child(rootPath, n);
    }

    /** Named as a sequential znode would be. */
    static byte[] child(byte[] parent, long n) {
        byte[] path = Arrays.copyOf(parent, parent.length + 1 + NAME_DIGITS);
        path[parent.length] = '/';
        long rest = n;
        for (int at = path.length - 1; at > parent.length; at--, rest /= 10) {
            path[at] = (byte) ('0' + rest % 10);
        }
        return path;
    }

    void createRoot() throws InterruptedException {
        new Burst(fleet, sessions, 1, (out, session, n) -> Requests.create(out, rootPath, new byte[0], 0))
                .run("creating " + root);
    }

    void createChildren(List<Session> creators, long count, int flags) throws InterruptedException {
        new Burst(fleet, creators, count, (out, session, n) -> Requests.create(out, child(n), value, flags))
                .window(Math.max(1, Math.min(256, SETUP_BYTES_IN_FLIGHT / (value.length + 1))))
                .run("creating znodes of " + value.length + " bytes");
    }

    /** Makes all that was written so far visible to each of the sessions. */
    void sync(List<Session> readers) throws InterruptedException {
        new Burst(fleet, readers, readers.size(), (out, session, n) -> Requests.sync(out, rootPath)).run("sync");
    }

    int countChildren() throws InterruptedException {
        AtomicInteger children = new AtomicInteger();
        new Burst(fleet, sessions, 1, (out, session, n) -> Requests.read(out, OpCode.EXISTS, rootPath, false))
                .onReply((n, error, stat) -> {
                    if (error == 0) {
                        stat.skip(STAT_CHILDREN_OFFSET);
                        children.set(stat.readInt());
                    }
                    return error == 0;
                })
                .run("reading " + root);
        return children.get();
    }

    void deleteAll() throws InterruptedException {
        fleet.execute(() -> sessions.forEach(session -> session.listen(Session.Listener.NONE)));
        // The first sync waits out each session's writes, and the second shows them to the one that lists.
        sync(sessions);
        sync(sessions.subList(0, 1));
        delete(List.of(root));
    }

    private void delete(List<String> paths) throws InterruptedException {
        List<String> parents = new ArrayList<>();
        new Burst(fleet, sessions, paths.size(), (out, session, n) -> Requests.delete(out, path(paths.get((int) n))))
                .onReply((n, error, body) -> error == ErrorCode.NOT_EMPTY.code()
                        ? parents.add(paths.get((int) n))
                        : error == 0 || error == ErrorCode.NO_NODE.code())
                .run("deleting znodes");
        for (String parent : parents) {
            delete(children(parent));
        }
        if (!parents.isEmpty()) {
            delete(parents);
        }
    }

    private List<String> children(String parent) throws InterruptedException {
        List<String> paths = new ArrayList<>();
        new Burst(fleet, sessions, 1, (out, session, n) -> Requests.read(out, OpCode.GET_CHILDREN, path(parent), false))
                .onReply((n, error, names) -> {
                    for (int left = error == 0 ? names.readLength() : 0; left > 0; left--) {
                        paths.add(parent + "/" + names.readStringOrEmpty());
                    }
                    return error == 0;
                })
                .run("listing " + parent);
        return paths;
    }
}
