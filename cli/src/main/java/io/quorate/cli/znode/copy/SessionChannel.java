package io.quorate.cli.znode.copy;

import io.quorate.cli.znode.AclText;
import io.quorate.cli.znode.Pipeline;
import io.quorate.cli.znode.subtree.WriteBatch;
import io.quorate.txn.Graft;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.KeeperException.Code;
import org.apache.zookeeper.ZooKeeper;

/** Writes as any client can. It is bound by ACLs, and can only count its way up to a counter. */
final class SessionChannel implements Channel {
    private static final int ANY_VERSION = -1;

    private final ZooKeeper client;
    private final Pipeline pipeline = new Pipeline();
    private final WriteBatch batch;
    private final CounterClimb climb;
    private final Rehearsal rehearsal;
    private long created;
    private long existing;

    SessionChannel(ZooKeeper client) {
        this.client = client;
        batch = new WriteBatch(client, pipeline);
        climb = new CounterClimb(client, pipeline);
        rehearsal = new Rehearsal(client);
    }

    @Override
    public String describe() {
        return "through a client session" + climb.describe();
    }

    @Override
    public void survey(CopiedZnode znode) {
        rehearsal.note(znode);
    }

    @Override
    public void survey(Nesting.Parent parent) throws InterruptedException, KeeperException {
        rehearsal.note(parent, climb.plan(parent));
    }

    @Override
    public void rehearse(String top) throws InterruptedException, KeeperException {
        rehearsal.run(top);
    }

    @Override
    public void write(CopiedZnode znode, int parentCounter, Graft.IfPresent ifPresent)
            throws InterruptedException, KeeperException {
        int payloadBytes = znode.dataLength() + AclText.encodedBytesAtMost(znode.acl());
        batch.add(znode.creation(), payloadBytes, code -> {
            if (code == Code.NODEEXISTS) {
                existing++;
                replace(znode, ifPresent);
            } else {
                Pipeline.requireOk(code, znode.path());
                created++;
            }
        });
    }

    private void replace(CopiedZnode znode, Graft.IfPresent ifPresent) {
        String path = znode.path();
        Pipeline.Handler required = code -> Pipeline.requireOk(code, path);
        Pipeline.Request setData = reply -> client.setData(
                path, znode.data(), ANY_VERSION, (rc, p, context, stat) -> reply.arrived(rc, required), null);
        if (ifPresent == Graft.IfPresent.REPLACE_DATA) {
            pipeline.send(setData);
        } else if (ifPresent == Graft.IfPresent.REPLACE_DATA_AND_ACL) {
            // The ACL goes first, so that the data never shows under a laxer one.
            pipeline.send(reply -> client.setACL(
                    path,
                    znode.acl(),
                    ANY_VERSION,
                    (rc, p, context, stat) -> reply.arrived(rc, code -> {
                        required.handle(code);
                        pipeline.send(setData);
                    }),
                    null));
        }
    }

    @Override
    public void close(Nesting.Parent parent) throws InterruptedException, KeeperException {
        if (climb.enqueue(parent)) {
            flush();
        }
    }

    @Override
    public void flush() throws InterruptedException, KeeperException {
        batch.flush();
        climb.run();
    }

    @Override
    public Written tally() {
        return new Written(created, existing, null);
    }
}
