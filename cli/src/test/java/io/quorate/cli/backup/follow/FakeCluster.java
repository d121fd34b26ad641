package io.quorate.cli.backup.follow;

import io.quorate.replica.RestoredId;
import io.quorate.storage.disk.DataFile;
import io.quorate.storage.history.BreakException;
import io.quorate.storage.history.Cursor;
import io.quorate.txn.Txn;
import io.quorate.wire.OpCode;
import io.quorate.wire.WireWriter;
import io.quorate.wire.Zxid;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;

/** Three nodes that elect, lag, purge and are restored. A state is a hash of the transactions that led to it. */
final class FakeCluster implements Upstream.Finder, Clock {
    record State(long zxid, long hash) {
        State after(Txn txn) {
            return new State(txn.zxid(), hash * 31 + Arrays.hashCode(txn.bytes()));
        }
    }

    /** The first entry of a life has no transaction. */
    private record Entry(State state, Txn txn) {}

    private static final long START_MILLIS = 1_800_000_000_000L;

    /** Every state that was ever committed, and when. */
    final Map<State, Long> committed = new HashMap<>();

    private final Random random;
    private final int[] firstLogged = new int[3];
    private final boolean[] down = new boolean[3];
    private List<Entry> history = new ArrayList<>();
    private String id;
    private long epoch = 1;
    private int term;
    private int lagging = -1;
    private long tick;
    long followerClockError;

    FakeCluster(Random random, boolean hasId) {
        this.random = random;
        id = hasId ? new UUID(1, 1).toString() : null;
        add(new State(0, 0), null);
    }

    private void add(State state, Txn txn) {
        history.add(new Entry(state, txn));
        committed.put(state, trueMillis());
    }

    State now() {
        return history.get(history.size() - 1).state;
    }

    long trueMillis() {
        return START_MILLIS + tick;
    }

    void pass(long millis) {
        tick += millis;
    }

    void write() {
        long zxid = Zxid.epoch(now().zxid) == epoch ? now().zxid + 1 : Zxid.of(epoch, 1);
        Txn txn = new Txn(new WireWriter()
                .writeLong(random.nextLong())
                .writeInt(1)
                .writeLong(zxid)
                .writeLong(trueMillis())
                .writeInt(OpCode.SET_DATA)
                .toByteArray());
        add(now().after(txn), txn);
    }

    void elect() {
        epoch++;
        term++;
        Arrays.fill(down, false);
        int fault = random.nextInt(9);
        down[fault % 3] = fault < 3;
        lagging = fault - 3;
    }

    void heal() {
        Arrays.fill(down, false);
        lagging = -1;
    }

    void purge(int node) {
        firstLogged[node] = Math.max(firstLogged[node], random.nextInt(history.size() + 1));
    }

    /** With ids, as {@code restore} does it. Without, as when an old copy of the files is put back, so zxids come again. */
    void restore() {
        int kept = 1 + random.nextInt(history.size());
        term++;
        if (id == null) {
            history = new ArrayList<>(history.subList(0, kept));
            epoch = Zxid.epoch(now().zxid) + 1;
            Arrays.fill(firstLogged, Math.min(kept, firstLogged[0]));
        } else {
            long hash = history.get(kept - 1).state.hash;
            epoch += 1000;
            id = new RestoredId(random.nextLong(), epoch, 1).uuid().toString();
            history = new ArrayList<>();
            add(new State(Zxid.of(epoch, 0), hash), null);
            Arrays.fill(firstLogged, 0);
        }
    }

    @Override
    public long tick() {
        return tick;
    }

    @Override
    public long wallMillis() {
        return trueMillis() + followerClockError;
    }

    @Override
    public List<Upstream> serving() {
        List<Upstream> nodes = new ArrayList<>();
        for (int node = 0; node < 3; node++) {
            if (!down[node]) {
                nodes.add(new Node(node));
            }
        }
        // The leader comes first, and does not lag.
        nodes.sort(Comparator.comparing(node -> ((Node) node).index == lagging));
        return nodes;
    }

    @Override
    public void copyClients(boolean all, OutputStream out) throws IOException {
        out.write('\n');
    }

    private final class Node implements Upstream {
        final int index;
        final int foundInTerm = term;
        final Standing standing;

        Node(int index) {
            this.index = index;
            standing = new Standing(
                    "node " + index,
                    id,
                    epoch,
                    history.get(index == lagging ? history.size() / 2 : history.size() - 1).state.zxid,
                    false);
        }

        @Override
        public Standing standing() {
            return standing;
        }

        /** As an agent's address does, it gives whatever is there now. */
        @Override
        public Image saveImage(Path folder) throws IOException {
            Path file = Files.writeString(folder.resolve("image"), Long.toString(now().hash));
            return new Image(new DataFile(file, now().zxid), Map.of());
        }

        @Override
        public Feed feed(Cursor cursor) {
            return new Feed() {
                int at = -1;
                long completeTick = Long.MIN_VALUE;

                @Override
                public Txn next() throws IOException {
                    if (foundInTerm != term) {
                        throw new IOException("a new leader");
                    }
                    at = at < 0 ? find(cursor) : at;
                    if (at + 1 < history.size()) {
                        return history.get(++at).txn;
                    }
                    completeTick = tick;
                    pass(100);
                    return null;
                }

                @Override
                public long completeTick() {
                    return completeTick;
                }

                @Override
                public void close() {}
            };
        }

        /** Where there is no fingerprint to go by, only a cluster's id can tell one life from another. */
        private int find(Cursor cursor) throws BreakException {
            int at = history.size() - 1;
            while (at > 0 && history.get(at).state.zxid > cursor.zxid()) {
                at--;
            }
            Entry entry = history.get(at);
            boolean proves = entry.txn != null && cursor.fingerprint() != Cursor.UNKNOWN;
            if (entry.state.zxid > cursor.zxid()
                    || (at < firstLogged[index] && at + 1 < history.size())
                    || (cursor.mustMatch() && !proves)) {
                throw new BreakException(BreakException.Kind.GAP, "purged");
            }
            if (entry.state.zxid != cursor.zxid()
                    || (proves && cursor.fingerprint() != Cursor.fingerprintOf(entry.txn))) {
                throw new BreakException(BreakException.Kind.DIVERGED, "diverged");
            }
            return at;
        }
    }
}
