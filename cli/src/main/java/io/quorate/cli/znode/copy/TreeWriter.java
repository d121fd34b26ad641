package io.quorate.cli.znode.copy;

import io.quorate.agent.api.GraftApi;
import io.quorate.cli.Failures;
import io.quorate.cli.Invocation;
import io.quorate.cli.cluster.AgentClient;
import io.quorate.cli.cluster.Cluster;
import io.quorate.cli.output.CliException;
import io.quorate.cli.output.Progress;
import io.quorate.cli.output.Text;
import io.quorate.cli.znode.ZnodePaths;
import io.quorate.txn.Graft;
import io.quorate.txn.NodeKind;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.ZooKeeper;

/**
 * Writes a subtree into a live cluster for cp, import and undelete, with its counters, kinds and ACLs, in constant memory.
 * It reads the subtree twice, and what it cannot do it refuses after the first time. Writing twice does no harm.
 */
public final class TreeWriter {
    private interface Pass {
        void take(CopiedZnode znode, int parentCounter) throws InterruptedException, KeeperException;
    }

    private final Invocation invocation;
    private final WriteOptions options;
    private final String top;
    private final ZooKeeper client;
    private final Channel channel;

    /** The parents that the first znode lacks, outermost first. */
    private final Deque<String> newParents = new ArrayDeque<>();

    private long surveyed;

    private TreeWriter(Invocation invocation, WriteOptions options, String top, ZooKeeper client, Channel channel) {
        this.invocation = invocation;
        this.options = options;
        this.top = top;
        this.client = client;
        this.channel = channel;
    }

    /**
     * Chooses the way to write, and refuses a subtree that cannot be written faithfully in that way. It changes nothing.
     *
     * @param top the path of the subtree's first znode
     */
    public static TreeWriter plan(Invocation invocation, WriteOptions options, String top, Subtree subtree)
            throws IOException, InterruptedException, KeeperException {
        invocation.expectBulk();
        TreeWriter writer = new TreeWriter(invocation, options, top, invocation.client(), choose(invocation, options));
        writer.survey(subtree);
        return writer;
    }

    private static Channel choose(Invocation invocation, WriteOptions options)
            throws IOException, InterruptedException {
        Cluster cluster = Cluster.of(invocation);
        try {
            AgentClient agent = options.needsSession() ? null : LeaderAgent.of(cluster);
            GraftApi.Terms terms = agent == null ? null : agent.getIfKnown(GraftApi.GRAFT, GraftApi.Terms.class);
            if (agent != null && terms != null) {
                return new AgentChannel(cluster, agent, terms);
            }
        } catch (IOException | CliException e) {
            invocation.console().warn(Failures.explain(e).getMessage() + "; writing as an ordinary client");
        }
        return new SessionChannel(invocation.client());
    }

    private void survey(Subtree subtree) throws IOException, InterruptedException, KeeperException {
        for (String parent = ZnodePaths.parent(top);
                !parent.equals(ZnodePaths.ROOT) && !Lookups.exists(client, parent);
                parent = ZnodePaths.parent(parent)) {
            newParents.push(parent);
        }
        read(subtree, new Nesting(channel::survey), false, (znode, parentCounter) -> {
            surveyed++;
            channel.survey(znode);
        });
    }

    /** How many znodes the subtree had when it was surveyed. */
    public long znodes() {
        return surveyed - newParents.size();
    }

    /** The end of a plan's sentence. */
    public String describe() {
        return channel.describe();
    }

    /** For cp and import, after which a znode that existed still has its own ACL. */
    Written copy(Subtree subtree) throws IOException, InterruptedException, KeeperException {
        return options.overwrites()
                ? write(subtree, top, Graft.IfPresent.REPLACE_DATA, "To finish, run it again.")
                : write(subtree, top, Graft.IfPresent.KEEP, "To finish, run it again with --keep-existing.");
    }

    /**
     * Returns once all of it is committed.
     *
     * @param ifPresent for znodes at and below {@code scope}; any above it are kept
     * @param resume how to finish the work, should it stop part-way
     */
    public Written write(Subtree subtree, String scope, Graft.IfPresent ifPresent, String resume)
            throws IOException, InterruptedException, KeeperException {
        channel.rehearse(top);
        // Parents are never overwritten, so they are tallied apart. While they have a child, none can be swept away.
        boolean keepsParents = !scope.equals(top) && Lookups.exists(client, scope);
        AtomicLong differingParents = new AtomicLong();
        try (Progress progress = invocation.console().progress("writing", surveyed)) {
            read(subtree, new Nesting(channel::close), true, (znode, parentCounter) -> {
                if (keepsParents && znode.path().equals(scope)) {
                    channel.flush();
                    differingParents.set(
                            Objects.requireNonNullElse(channel.tally().differing(), 0L));
                }
                channel.write(
                        znode,
                        parentCounter,
                        ZnodePaths.within(scope, znode.path()) ? ifPresent : Graft.IfPresent.KEEP);
                progress.advance(1);
            });
            channel.flush();
            // The next command of a shell must see it, whichever node its session is on.
            Lookups.sync(client);
        } catch (IOException | KeeperException | CliException | InterruptedException e) {
            invocation
                    .console()
                    .warn("stopped after creating at least "
                            + Text.count(channel.tally().created(), "znode") + ". " + resume);
            throw e;
        }
        Written tally = channel.tally();
        Long differing = tally.differing();
        return new Written(
                Math.max(0, tally.created() - newParents.size()),
                tally.existing(),
                differing == null ? null : differing - differingParents.get());
    }

    private void read(Subtree subtree, Nesting nesting, boolean writing, Pass pass)
            throws IOException, InterruptedException, KeeperException {
        subtree.readInto(new Subtree.Sink() {
            @Override
            public void accept(CopiedZnode original) throws InterruptedException, KeeperException {
                invocation.cancellation().check();
                CopiedZnode znode = options.adjust(original);
                if (znode.path().equals(top)) {
                    for (String path : newParents) {
                        CopiedZnode parent = new CopiedZnode(path, new byte[0], znode.acl(), NodeKind.PERSISTENT, 0, 0);
                        pass.take(parent, nesting.enter(parent));
                    }
                }
                pass.take(znode, nesting.enter(znode));
            }

            @Override
            public void flush() throws InterruptedException, KeeperException {
                if (writing) {
                    channel.flush();
                }
            }
        });
        nesting.closeAll();
    }
}
