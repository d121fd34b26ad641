package io.quorate.client;

import io.quorate.client.session.Availability;
import io.quorate.client.session.Keyring;
import io.quorate.client.session.PasswordSource;
import io.quorate.client.session.Session;
import io.quorate.host.Loop;
import io.quorate.replica.PasswordKeying;
import io.quorate.replica.PasswordState;
import io.quorate.replica.Upstream;
import io.quorate.tree.SealedZnode;
import io.quorate.txn.Slice;
import io.quorate.txn.Txn;
import io.quorate.wire.OpCode;
import io.quorate.wire.WireReader;
import io.quorate.wire.WireWriter;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Gives this node's clients another password when the cluster changes them. A client learns a password only from a
 * connect response, so its connection is closed. The other nodes are told once the new one has surely arrived.
 */
final class PasswordChange {
    /** Begins this class's notes. Those on limits begin with a node's id, which is never negative. */
    private static final long NOTE_TAG = -1;

    private static final int KEY_BYTES = 32;
    private static final int SESSIONS_PER_NOTE = 256;
    private static final long LOOK_MILLIS = 200;
    private static final int CLOSED_PER_LOOK = 200;

    /** Notes can be lost, and a node that has restarted has forgotten them. */
    private static final long REPEAT_MILLIS = 2_000;

    /** Keying begins when a node has just joined, and clients may still be on the move. */
    private static final long KEYING_DELAY_MILLIS = 3_000;

    /** Apache's Java client may sleep for two seconds before it dials again, which a short session would not survive. */
    private static final int RECONNECT_MILLIS = 3_000;

    private static final long PROOF_MILLIS = 1_000;

    /** On top of the time that honest clients can need, so that no client can draw a change out for good. */
    private static final long PATIENCE_MILLIS = 60_000;

    private final Loop loop;
    private final Upstream upstream;
    private final Availability availability;
    private final Keyring keyring;
    private final Clients clients;
    private Loop.@Nullable Timer timer;
    private long closeFromMillis;
    private long repeatAtMillis;
    private long giveUpAtMillis;

    PasswordChange(Loop loop, Upstream upstream, Availability availability, Keyring keyring, Clients clients) {
        this.loop = loop;
        this.upstream = upstream;
        this.availability = availability;
        this.keyring = keyring;
        this.clients = clients;
    }

    /** Null if the node takes no part in keying. */
    @Nullable
    PasswordKeying keying(PasswordSource source) {
        if (!(source instanceof PasswordSource.Cluster cluster)) {
            return null;
        }
        return new PasswordKeying() {
            @Override
            public String newKey() {
                byte[] key = new byte[KEY_BYTES];
                cluster.secure().nextBytes(key);
                return HexFormat.of().formatHex(key);
            }

            @Override
            public boolean isHandedOut(long step) {
                return isUnderWay()
                        && keyring.state().step() == step
                        && (keyring.sessionsBehind() == 0 || loop.nowMillis() >= giveUpAtMillis);
            }
        };
    }

    void applied(Txn txn) {
        if (txn.type() == OpCode.CLOSE_SESSION) {
            keyring.settled(txn.session());
        } else if (txn.type() == OpCode.CREATE_SESSION) {
            closeIfUpgradedTooLate(clients.ofSession(txn.session()));
        } else if (SealedZnode.PASSWORDS.writtenBy(txn) != null) {
            begin();
        }
    }

    /**
     * No other node knew of a local session when the passwords changed, so none would accept its old one. Its client is
     * told now, before it believes that it holds an ephemeral.
     */
    private void closeIfUpgradedTooLate(@Nullable Client client) {
        if (client != null
                && isGlobal(client)
                && isOutdated(client)
                && !keyring.isBehind(client.session().id())) {
            if (keyring.state().phase() != PasswordState.Phase.MIXED) {
                client.connection().close();
            }
        }
    }

    /** To be called when the state has been written, and for each new leader, which gives clients all their time anew. */
    void begin() {
        keyring.reload();
        if (!isUnderWay()) {
            return;
        }
        long now = loop.nowMillis();
        closeFromMillis = now + (keyring.state().phase() == PasswordState.Phase.KEYING ? KEYING_DELAY_MILLIS : 0);
        repeatAtMillis = now;
        long longestTimeoutMillis =
                availability.tree().sessions().values().stream().reduce(0, Math::max);
        long closingMillis = 2 * LOOK_MILLIS * keyring.sessionsBehind() / CLOSED_PER_LOOK;
        giveUpAtMillis = closeFromMillis + closingMillis + 2 * longestTimeoutMillis + PATIENCE_MILLIS;
        if (timer == null) {
            timer = loop.after(0, this::look);
        }
    }

    /** Under a foreign leader no client is sent away, since it might take a keyed password there. */
    private boolean isUnderWay() {
        PasswordState state = keyring.state();
        return !keyring.isFixed()
                && availability.serving()
                && state.isChanging()
                && state.epoch() == availability.epoch();
    }

    private void look() {
        timer = null;
        if (!isUnderWay()) {
            return;
        }
        boolean repeat = loop.nowMillis() >= repeatAtMillis;
        repeatAtMillis = repeat ? loop.nowMillis() + REPEAT_MILLIS : repeatAtMillis;
        int mayClose = loop.nowMillis() >= closeFromMillis ? CLOSED_PER_LOOK : 0;
        List<Long> holders = new ArrayList<>();
        for (Client client : clients.open()) {
            if (!isGlobal(client)) {
                continue;
            }
            Session session = client.session();
            if (!isOutdated(client) && hasItsPassword(client)) {
                if (repeat || keyring.isBehind(session.id())) {
                    holders.add(session.id());
                }
            } else if (mayClose > 0 && mustDialAgain(client)) {
                mayClose--;
                upstream.touch(session.id(), session.timeoutMillis() + RECONNECT_MILLIS);
                client.pipeline().finish();
            }
        }
        tell(holders);
        timer = loop.after(LOOK_MILLIS, this::look);
    }

    /** While a node waits, a client that has given no proof soon is made to show its password in a connect request. */
    private boolean mustDialAgain(Client client) {
        boolean proofIsLate = keyring.state().phase() == PasswordState.Phase.UNKEYING
                && loop.nowMillis() - client.session().grantedMillis() > PROOF_MILLIS;
        return (isOutdated(client) || proofIsLate) && !client.pipeline().isFinishing();
    }

    /** A local session is left alone, since its client would lose it by dialling another node. */
    private static boolean isGlobal(Client client) {
        return client.session().isEstablished() && !client.session().isLocal();
    }

    private boolean isOutdated(Client client) {
        return !client.session().passwordKey().equals(keyring.currentKey());
    }

    /**
     * Some clients send requests without waiting for the connect response, so a request does not show that it arrived.
     * But none pings before it, or waits for it longer than its timeout.
     */
    private boolean hasItsPassword(Client client) {
        Session session = client.session();
        long heardMillis = loop.nowMillis() - client.connection().silentMillis();
        if (client.replies().last().opcode() == OpCode.PING
                || heardMillis - session.grantedMillis() > session.timeoutMillis()) {
            session.passwordArrived();
        }
        return session.hasPasswordArrived();
    }

    private void tell(List<Long> holders) {
        holders.forEach(keyring::settled);
        for (int from = 0; from < holders.size(); from += SESSIONS_PER_NOTE) {
            WireWriter note = new WireWriter()
                    .writeLong(NOTE_TAG)
                    .writeLong(keyring.state().step());
            holders.subList(from, Math.min(holders.size(), from + SESSIONS_PER_NOTE))
                    .forEach(note::writeLong);
            upstream.tellOtherNodes(Slice.of(note.toByteArray()));
        }
    }

    /** Returns false if the note is about something else. */
    boolean heard(Slice note) {
        WireReader in = note.reader();
        if (in.remaining() < 2 * Long.BYTES || in.readLong() != NOTE_TAG) {
            return false;
        }
        if (in.readLong() == keyring.state().step()) {
            while (in.remaining() >= Long.BYTES) {
                keyring.settled(in.readLong());
            }
        }
        return true;
    }
}
