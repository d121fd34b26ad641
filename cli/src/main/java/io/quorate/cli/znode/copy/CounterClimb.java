package io.quorate.cli.znode.copy;

import io.quorate.cli.output.CliException;
import io.quorate.cli.output.Text;
import io.quorate.cli.znode.Pipeline;
import io.quorate.cli.znode.ZnodePaths;
import io.quorate.txn.Graft;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.KeeperException.Code;
import org.apache.zookeeper.Op;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.data.Stat;

/** Raises counters as a client must: a step at a time, each a child that is created and deleted in one transaction. */
final class CounterClimb {
    /** Each step adds about 200 bytes to every node's log. */
    static final long MAX_STEPS = 1_000_000;

    /** A parent that is this far short is worth a look at the target, where it may exist with its counter. */
    private static final int WORTH_A_LOOK = 1000;

    private static final int MAX_WAITING_PARENTS = 500;
    private static final int MAX_TXN_BYTES = 64 << 10;
    private static final int STEP_OVERHEAD_BYTES = 80;

    private final ZooKeeper client;
    private final Pipeline pipeline;
    private final String childName =
            Graft.PASSING_CHILD + "-" + UUID.randomUUID().toString().substring(0, 8);
    private final List<Nesting.Parent> waiting = new ArrayList<>();
    private final List<Op> steps = new ArrayList<>();
    private int stepBytes;
    private long planned;

    CounterClimb(ZooKeeper client, Pipeline pipeline) {
        this.client = client;
        this.pipeline = pipeline;
    }

    /** Returns whether the parent may need steps. Refuses once all parents together need too many. */
    boolean plan(Nesting.Parent parent) throws InterruptedException, KeeperException {
        int needed = parent.shortfall();
        if (needed >= WORTH_A_LOOK) {
            needed = Math.min(needed, Math.max(0, parent.counter() - counterNow(parent.path())));
        }
        planned += needed;
        if (planned > MAX_STEPS) {
            throw CliException.refused("the counter of " + parent.path() + ", " + Text.number(parent.counter())
                            + ", cannot be reached: a client must count up to each, and this copy would take over "
                            + Text.number(MAX_STEPS) + " steps. Nothing was changed.")
                    .advise("A Quorate leader sets counters at once, given the admin token (--token-file). If no"
                            + " program relies on the order of sequential names here, add --no-counters.");
        }
        return needed > 0;
    }

    private int counterNow(String path) throws InterruptedException, KeeperException {
        try {
            Stat stat = client.exists(path, false);
            return stat == null ? 0 : CopiedZnode.counterOf(stat.getCversion(), stat.getNumChildren());
        } catch (KeeperException.NoAuthException hidden) {
            return 0;
        }
    }

    String describe() {
        return planned == 0 ? "" : ", with up to " + Text.count(planned, "extra write") + " to reach their counters";
    }

    /** Returns whether it is time to {@link #run}. */
    boolean enqueue(Nesting.Parent parent) {
        if (parent.shortfall() > 0) {
            waiting.add(parent);
        }
        return waiting.size() >= MAX_WAITING_PARENTS;
    }

    /** The children of the waiting parents must have been written. */
    void run() throws InterruptedException, KeeperException {
        int[] needed = new int[waiting.size()];
        for (int index = 0; index < needed.length; index++) {
            measure(waiting.get(index), needed, index);
        }
        pipeline.drainTo(0);
        for (int index = 0; index < needed.length; index++) {
            String child = ZnodePaths.child(waiting.get(index).path(), childName);
            for (int left = needed[index]; left > 0; left--) {
                step(child);
            }
        }
        waiting.clear();
        send();
    }

    private void measure(Nesting.Parent parent, int[] needed, int index) {
        pipeline.send(reply -> client.exists(
                parent.path(),
                false,
                (rc, path, context, stat) -> reply.arrived(rc, code -> {
                    needed[index] = switch (code) {
                        case OK -> parent.counter() - CopiedZnode.counterOf(stat.getCversion(), stat.getNumChildren());
                        case NOAUTH -> parent.shortfall();
                        // It was a TTL node or an empty container, and its time has come.
                        case NONODE -> 0;
                        default -> throw KeeperException.create(code, parent.path());
                    };
                }),
                null));
    }

    private void step(String child) throws InterruptedException, KeeperException {
        steps.add(Op.create(child, null, ZooDefs.Ids.OPEN_ACL_UNSAFE, CreateMode.PERSISTENT));
        steps.add(Op.delete(child, -1));
        stepBytes += STEP_OVERHEAD_BYTES + 2 * child.length();
        if (stepBytes >= MAX_TXN_BYTES) {
            send();
        }
    }

    private void send() throws InterruptedException, KeeperException {
        if (steps.isEmpty()) {
            return;
        }
        List<Op> ops = List.copyOf(steps);
        steps.clear();
        stepBytes = 0;
        pipeline.send(reply -> client.multi(
                ops,
                (rc, path, context, results) -> reply.arrived(rc, code -> {
                    if (code != Code.OK) {
                        String culprit =
                                ops.get(Math.max(0, Rehearsal.culprit(results))).getPath();
                        throw KeeperException.create(code, ZnodePaths.parent(culprit));
                    }
                }),
                null));
        pipeline.drainTo(0);
    }
}
