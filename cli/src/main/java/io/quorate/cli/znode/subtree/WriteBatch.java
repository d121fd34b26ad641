package io.quorate.cli.znode.subtree;

import io.quorate.cli.znode.Pipeline;
import java.util.ArrayList;
import java.util.List;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.KeeperException.Code;
import org.apache.zookeeper.Op;
import org.apache.zookeeper.ZooKeeper;

/** Sends writes many to a transaction. If one fails, its writes are sent singly so that each has its own outcome. */
public final class WriteBatch {
    private static final int MAX_OPS = 1000;

    /** Well under the default limit on a request, which is one megabyte. */
    private static final int MAX_BYTES = 128 * 1024;

    private static final int OP_OVERHEAD_BYTES = 32;

    private record Write(Op op, Pipeline.Handler outcome) {}

    private final ZooKeeper client;
    private final Pipeline pipeline;
    private final List<Write> writes = new ArrayList<>();
    private int bytes;

    public WriteBatch(ZooKeeper client, Pipeline pipeline) {
        this.client = client;
        this.pipeline = pipeline;
    }

    /** After a lost connection {@code outcome} may be that of a second attempt. */
    public void add(Op op, int payloadBytes, Pipeline.Handler outcome) throws KeeperException, InterruptedException {
        int size = OP_OVERHEAD_BYTES + 3 * op.getPath().length() + payloadBytes;
        if (writes.size() == MAX_OPS || bytes + size > MAX_BYTES) {
            flush();
        }
        writes.add(new Write(op, outcome));
        bytes += size;
    }

    public void flush() throws KeeperException, InterruptedException {
        if (!writes.isEmpty()) {
            send(List.copyOf(writes));
            writes.clear();
            bytes = 0;
        }
        pipeline.drainTo(0);
    }

    private void send(List<Write> batch) {
        List<Op> ops = batch.stream().map(Write::op).toList();
        pipeline.send(reply -> client.multi(
                ops, (rc, path, context, results) -> reply.arrived(rc, code -> settle(batch, code)), null));
    }

    private void settle(List<Write> batch, Code code) throws KeeperException, InterruptedException {
        for (Write write : batch) {
            if (code == Code.OK || batch.size() == 1) {
                write.outcome().handle(code);
            } else {
                send(List.of(write));
            }
        }
    }
}
