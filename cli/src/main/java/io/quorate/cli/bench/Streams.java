package io.quorate.cli.bench;

import io.quorate.wire.OpCode;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;

/** The workloads that are an even stream of requests. */
final class Streams {
    private static final int MULTI_KEYS = 1000;

    /** Primes, so that sessions neither write the same znode nor all write at the same moment. */
    private static final int SESSION_STRIDE = 7919;

    private static final int WRITE_STRIDE = 37;

    private final Fleet fleet;
    private final List<Session> sessions;
    private final Znodes znodes;
    private final BenchPlan plan;
    private final byte[] value;

    Streams(Fleet fleet, List<Session> sessions, Znodes znodes, BenchPlan plan) {
        this.fleet = fleet;
        this.sessions = sessions;
        this.znodes = znodes;
        this.plan = plan;
        this.value = znodes.value();
    }

    BenchResult run(Consumer<Phase> phases) throws InterruptedException {
        Operation operation = switch (plan.workload()) {
            case WRITE -> readsAndWrites(100);
            case READ -> readsAndWrites(0);
            case MIXED -> readsAndWrites(plan.writePercent());
            case CREATE_DELETE -> createsAndDeletes();
            case SEQUENTIAL -> sequentialCreates();
            case MULTI -> multis();
            case CHILDREN -> listings();
            case WATCHES, CONNECT, EXPIRE, EPHEMERALS, FILL -> throw new IllegalArgumentException("not a stream");
        };
        znodes.sync(sessions);
        return new Load(fleet, sessions, operation, plan).run(znodes.root(), phases);
    }

    private Operation readsAndWrites(int writePercent) throws InterruptedException {
        byte[][] keys = createKeys(plan.count());
        return (out, session, n) -> {
            long position = n + (long) session * SESSION_STRIDE;
            byte[] key = keys[(int) (position % keys.length)];
            if (position * WRITE_STRIDE % 100 < writePercent) {
                Requests.setData(out, key, value);
            } else {
                Requests.read(out, OpCode.GET_DATA, key, false);
            }
        };
    }

    private Operation createsAndDeletes() {
        return (out, session, n) -> {
            byte[] path = znodes.child(n / 2 * sessions.size() + session);
            if (n % 2 == 0) {
                Requests.create(out, path, value, Requests.PERSISTENT);
            } else {
                Requests.delete(out, path);
            }
        };
    }

    private Operation sequentialCreates() {
        byte[] prefix = Requests.path(znodes.root() + "/");
        return (out, session, n) -> Requests.create(out, prefix, value, Requests.SEQUENTIAL);
    }

    private Operation multis() throws InterruptedException {
        byte[][] keys = createKeys(MULTI_KEYS);
        return (out, session, n) -> {
            long first = n * plan.count() + (long) session * SESSION_STRIDE;
            out.writeInt(OpCode.MULTI);
            for (int i = 0; i < plan.count(); i++) {
                Requests.multiSetData(out, keys[(int) ((first + i) % keys.length)], value);
            }
            Requests.endMulti(out);
        };
    }

    private Operation listings() throws InterruptedException {
        znodes.createChildren(sessions, plan.count(), Requests.PERSISTENT);
        return (out, session, n) -> Requests.read(out, OpCode.GET_CHILDREN, znodes.rootPath(), false);
    }

    private byte[][] createKeys(int count) throws InterruptedException {
        znodes.createChildren(sessions, count, Requests.PERSISTENT);
        byte[][] keys = new byte[count][];
        Arrays.setAll(keys, znodes::child);
        return keys;
    }
}
