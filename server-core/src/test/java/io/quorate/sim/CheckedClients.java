package io.quorate.sim;

import io.quorate.client.ClientService;
import io.quorate.client.Words;
import io.quorate.client.connection.ClientListener;
import io.quorate.client.limit.ClientSettings;
import io.quorate.client.session.Authenticator;
import io.quorate.client.session.PasswordSource;
import io.quorate.client.session.SessionPasswords;
import io.quorate.host.Link;
import io.quorate.primary.PrimarySettings;
import io.quorate.replica.Downstream;
import io.quorate.replica.PasswordKeying;
import io.quorate.replica.Upstream;
import io.quorate.tree.DataTree;
import io.quorate.txn.Slice;
import io.quorate.txn.Txn;
import io.quorate.wire.Identity;
import java.util.List;
import java.util.Set;

/** The production client service, which shows the oracle all that it is given. */
final class CheckedClients implements Downstream {
    final ClientService service;
    /** Whether the present tree has ever had a {@link Forgery} in it. */
    boolean altered;

    private final SimNode node;
    private final Upstream upstream;
    private final Runnable onResumed;
    private DataTree tree;
    private boolean resumed;

    CheckedClients(SimNode node, Shape shape, DataTree tree, Upstream upstream, Runnable onResumed) {
        this.node = node;
        this.tree = tree;
        altered = node.mayBeAltered() && Forgery.marks(tree);
        this.upstream = upstream;
        this.onResumed = onResumed;
        boolean upgrades = shape.sessions() == Shape.Sessions.UPGRADING;
        ClientSettings settings = new ClientSettings(
                node.id,
                200,
                60_000,
                0xfffff,
                0,
                0,
                shape.readOnlyMode(),
                shape.localSessions(),
                upgrades,
                2000,
                PrimarySettings.graceMillis(Shape.TICK_MILLIS),
                1 << 20,
                1 << 20,
                1 << 26);
        service = new ClientService(
                settings,
                tree,
                upstream,
                node.process(),
                new Anonymous(),
                node.isForeign()
                        ? new PasswordSource.Fixed(SessionPasswords.derived())
                        : new PasswordSource.Cluster(node.random.split()),
                Words.NONE,
                ClientListener.NONE);
    }

    @Override
    public void deliver(Txn txn) {
        node.oracle.shown(node.id, upstream.epoch(), txn.zxid());
        service.deliver(txn);
        altered |= node.mayBeAltered() && Forgery.marks(txn);
        node.oracle.applied(node.id, txn.zxid(), tree.digest());
        if (tree.digestMismatches() > 0) {
            throw new Violation("I2 one history: node " + node.id + " disagrees with the digest of " + txn);
        }
    }

    @Override
    public PasswordKeying keying() {
        return service.keying();
    }

    @Override
    public void heardFromOtherNode(Slice note) {
        service.heardFromOtherNode(note);
    }

    @Override
    public void leasesRenewed() {
        service.leasesRenewed();
    }

    @Override
    public void syncAnswered() {
        service.syncAnswered();
    }

    @Override
    public void revalidated(long session, boolean alive) {
        service.revalidated(session, alive);
    }

    @Override
    public void suspend(long graceMillis) {
        if (!resumed) {
            throw new IllegalStateException("suspended twice");
        }
        resumed = false;
        service.suspend(graceMillis);
    }

    @Override
    public void resume(boolean higherEpoch) {
        resumed = true;
        onResumed.run();
        node.oracle.shown(node.id, upstream.epoch(), tree.lastZxid());
        node.oracle.applied(node.id, tree.lastZxid(), tree.digest());
        service.resume(higherEpoch);
    }

    @Override
    public void replaceTree(DataTree image) {
        tree = image;
        altered = node.mayBeAltered() && Forgery.marks(image);
        service.replaceTree(image);
    }

    private static final class Anonymous implements Authenticator {
        @Override
        public List<Identity> ofTransport(Link link) {
            return List.of(Identity.SUPER);
        }

        @Override
        public List<Identity> ofCredential(Link link, String scheme, byte[] credential) {
            return null;
        }

        @Override
        public SaslExchange startSasl() {
            throw new UnsupportedOperationException();
        }

        @Override
        public Set<String> requiredSchemes() {
            return Set.of();
        }
    }
}
