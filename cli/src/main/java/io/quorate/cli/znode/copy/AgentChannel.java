package io.quorate.cli.znode.copy;

import io.quorate.agent.api.Deadline;
import io.quorate.agent.api.GraftApi;
import io.quorate.cli.Failures;
import io.quorate.cli.cluster.AgentClient;
import io.quorate.cli.cluster.Cluster;
import io.quorate.cli.output.CliException;
import io.quorate.cli.output.ExitCode;
import io.quorate.cli.output.Text;
import io.quorate.cli.znode.ZnodePaths;
import io.quorate.txn.Graft;
import io.quorate.txn.NodeKind;
import io.quorate.txn.Slice;
import io.quorate.txn.ZnodePath;
import io.quorate.wire.Acl;
import io.quorate.wire.Identity;
import io.quorate.wire.WireWriter;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.data.ACL;
import org.jspecify.annotations.Nullable;

/** Writes through the leader's agent, one transaction at a time. One whose fate is unknown goes to the next leader again. */
final class AgentChannel implements Channel {
    private static final Duration REPLY_TIMEOUT = Duration.ofSeconds(25);
    private static final Duration PATIENCE = Duration.ofSeconds(90);
    private static final Duration RETRY = Duration.ofMillis(200);

    /** An agent takes a hundred requests a second from one address, and other commands need some of them. */
    private static final Duration LEAST_INTERVAL = Duration.ofMillis(11);

    private final Cluster cluster;
    private final GraftApi.Terms terms;
    private final String chroot;
    private final int batchBytes;
    private final WireWriter batch = new WireWriter();
    private @Nullable AgentClient agent;
    private int batched;

    /** A container or TTL node that ends the batch, which the leader could sweep away before its first child came. */
    private @Nullable String perishable;

    private List<ACL> lastAcl = List.of();
    private Slice lastEncodedAcl = Slice.EMPTY;
    private long nextRequestNanos = System.nanoTime();
    private long created;
    private long existing;
    private long differing;

    AgentChannel(Cluster cluster, AgentClient agent, GraftApi.Terms terms) {
        this.cluster = cluster;
        this.agent = agent;
        this.terms = terms;
        String given = cluster.target().chroot();
        chroot = given.isEmpty() ? ZnodePaths.ROOT : given;
        // The transaction can be some times longer than its request, for the children that only state a counter.
        batchBytes = Math.min(GraftApi.MAX_PART_BYTES, terms.maxZnodeBytes() / 4);
    }

    @Override
    public String describe() {
        return "through the leader's agent, which no ACL restricts";
    }

    @Override
    public void survey(CopiedZnode znode) {
        if (znode.kind() == NodeKind.TTL && !terms.ttls()) {
            throw znode.kindRefused();
        }
        long bytes = (long) znode.path().length()
                + znode.dataLength()
                + encoded(znode.acl()).length();
        if (bytes > terms.maxZnodeBytes()) {
            throw CliException.refused(znode.path() + " has " + Text.number(bytes) + " bytes, and the cluster takes "
                            + Text.number(terms.maxZnodeBytes()) + ". Nothing was changed.")
                    .advise("Raise jute.maxbuffer on its nodes and clients.");
        }
        for (ACL entry : znode.acl()) {
            String scheme = entry.getId().getScheme();
            if (!scheme.equals("world") && !terms.aclSchemes().contains(scheme)) {
                throw CliException.refused("the ACL of " + znode.path() + " has the scheme " + scheme
                                + ", which the cluster does not use. Nothing was changed.")
                        .advise("Give another ACL with --acl.");
            }
        }
    }

    @Override
    public void write(CopiedZnode znode, int parentCounter, Graft.IfPresent ifPresent)
            throws InterruptedException, KeeperException {
        WireWriter one = new WireWriter();
        new Graft(
                        ZnodePath.of(ZnodePaths.move(znode.path(), ZnodePaths.ROOT, chroot)),
                        znode.data() == null ? Slice.NULL : Slice.of(znode.data()),
                        encoded(znode.acl()),
                        znode.kind(),
                        znode.ttlMillis(),
                        Math.max(0, znode.counter()),
                        parentCounter,
                        ifPresent)
                .writeTo(one);
        boolean staysWithParent = perishable != null && perishable.equals(ZnodePaths.parent(znode.path()));
        int maxBytes = staysWithParent ? terms.maxZnodeBytes() : batchBytes;
        int maxZnodes = staysWithParent ? Graft.MAX_IN_A_REQUEST : Graft.MAX_IN_A_REQUEST * 9 / 10;
        if (batch.size() + one.size() > maxBytes || batched >= maxZnodes) {
            flush();
        }
        batch.writeRaw(one.array(), 0, one.size());
        batched++;
        perishable = znode.kind() == NodeKind.PERSISTENT ? null : znode.path();
    }

    private Slice encoded(List<ACL> acl) {
        if (!acl.equals(lastAcl)) {
            List<Acl> entries = acl.stream()
                    .map(entry -> new Acl(
                            entry.getPerms(),
                            new Identity(
                                    entry.getId().getScheme(), entry.getId().getId())))
                    .toList();
            lastAcl = acl;
            lastEncodedAcl = Slice.of(new WireWriter().writeAcls(entries).toByteArray());
        }
        return lastEncodedAcl;
    }

    @Override
    public void flush() throws InterruptedException, KeeperException {
        if (batched == 0) {
            return;
        }
        GraftApi.Outcome outcome = commit(batch.toByteArray());
        if (outcome.error() != 0) {
            throw KeeperException.create(KeeperException.Code.get(outcome.error()), outcome.errorPath());
        }
        created += outcome.created();
        existing += batched - outcome.created();
        differing += outcome.differing();
        batch.truncate(0);
        batched = 0;
    }

    private GraftApi.Outcome commit(byte[] body) throws InterruptedException {
        Deadline patience = Deadline.after(PATIENCE);
        while (true) {
            try {
                agent = agent == null ? LeaderAgent.of(cluster) : agent;
                if (agent == null) {
                    throw new IOException("no node that has an agent leads now");
                }
                return upload(agent, body);
            } catch (IOException | CliException e) {
                CliException failure = Failures.explain(e);
                if (failure.exitCode() == ExitCode.USAGE || !patience.pause(RETRY)) {
                    throw failure;
                }
                agent = null;
            }
        }
    }

    private GraftApi.Outcome upload(AgentClient leader, byte[] body) throws IOException, InterruptedException {
        int upload = ThreadLocalRandom.current().nextInt(Integer.MAX_VALUE);
        for (int offset = 0; ; offset += GraftApi.MAX_PART_BYTES) {
            int end = Math.min(body.length, offset + GraftApi.MAX_PART_BYTES);
            TimeUnit.NANOSECONDS.sleep(nextRequestNanos - System.nanoTime());
            nextRequestNanos = System.nanoTime() + LEAST_INTERVAL.toNanos();
            GraftApi.Outcome outcome = leader.postBytes(
                    GraftApi.GRAFT + "?upload=" + upload + "&offset=" + offset + "&total=" + body.length,
                    Arrays.copyOfRange(body, offset, end),
                    GraftApi.Outcome.class,
                    REPLY_TIMEOUT);
            if (end == body.length) {
                return outcome;
            }
        }
    }

    @Override
    public Written tally() {
        return new Written(created, existing, differing);
    }
}
