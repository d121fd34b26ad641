package io.quorate.client;

import io.quorate.client.connection.ClientListener;
import io.quorate.client.connection.ClientListener.Refusal;
import io.quorate.client.connection.Connection.Wait;
import io.quorate.client.limit.ClientSettings;
import io.quorate.client.request.LeaderQuestions;
import io.quorate.client.session.Authenticator;
import io.quorate.client.session.Availability;
import io.quorate.client.session.ConnectRequest;
import io.quorate.client.session.Identities;
import io.quorate.client.session.Keyring;
import io.quorate.client.session.LocalSessions;
import io.quorate.client.session.Session;
import io.quorate.client.session.Session.Scope;
import io.quorate.client.session.SessionIds;
import io.quorate.client.session.SessionPasswords;
import io.quorate.host.Loop;
import io.quorate.wire.Zxid;
import java.util.Objects;

/**
 * The way from a connect request to a session. A refusal closes the socket in silence, which sends the client elsewhere.
 * Only a session that is gone for good gets the reply that says it has expired.
 *
 * <p>A client that resumes a global session is answered only when the writes of its earlier connections are settled: each
 * is in this node's tree, or will never take effect. So what the client reads tells it what became of them.
 */
final class Admission {
    private final ClientSettings settings;
    private final Authenticator authenticator;
    private final Loop loop;
    private final Keyring keyring;
    private final ClientListener listener;
    private final Availability availability;
    private final LeaderQuestions leader;
    private final SessionIds sessionIds;
    private final LocalSessions localSessions;
    private final Clients clients;

    Admission(
            ClientSettings settings,
            Authenticator authenticator,
            Loop loop,
            Keyring keyring,
            ClientListener listener,
            Availability availability,
            LeaderQuestions leader,
            SessionIds sessionIds,
            LocalSessions localSessions,
            Clients clients) {
        this.settings = settings;
        this.authenticator = authenticator;
        this.loop = loop;
        this.keyring = keyring;
        this.listener = listener;
        this.availability = availability;
        this.leader = leader;
        this.sessionIds = sessionIds;
        this.localSessions = localSessions;
        this.clients = clients;
    }

    void begin(Client client, ConnectRequest request) {
        client.session().requested(request, settings.grantedTimeoutMillis(request.timeoutMillis));
        client.identities().add(authenticator.ofTransport(client.connection().link()));
        client.gate().dropIfBanned();
        proceed(client);
    }

    /** Takes the next step. Called again when a leader has been found, or an earlier connection has made way. */
    void proceed(Client client) {
        Session session = client.session();
        boolean beingCreated = !client.pipeline().isEmpty();
        if (client.isClosed() || !session.isPending() || beingCreated) {
            return;
        }
        if (availability.draining()) {
            client.connection().refuse(Refusal.NOT_SERVING);
        } else if (availability.serving() || (availability.readOnly() && session.request().acceptsReadOnly)) {
            admit(client, session.request());
        } else if (!availability.holds(session.timeoutMillis())) {
            client.connection().refuse(Refusal.NOT_SERVING);
        }
    }

    void grant(Client client) {
        Session session = client.session();
        String key = Objects.requireNonNullElseGet(localSessions.passwordKey(session.id()), keyring::currentKey);
        byte[] password = keyring.password(key, session.id());
        reply(client, session.timeoutMillis(), session.id(), password);
        session.establish(key, loop.nowMillis());
        // A client that loses the response for a new session does not know of that session at all.
        if (session.request().session == 0 || session.request().hasPassword(password)) {
            session.passwordArrived();
        }
        client.connection().heard();
        client.connection().wake(Wait.ADMISSION);
        listener.sessionOpened(
                session.id(),
                client.connection().address(),
                Identities.withoutHashes(client.identities().all()),
                session.request().session != 0);
    }

    private void admit(Client client, ConnectRequest request) {
        if (hasSeenMore(request.lastZxidSeen)) {
            client.connection().refuse(Refusal.CLIENT_AHEAD);
        } else if (request.session == 0) {
            open(client);
        } else {
            resume(client, request);
        }
    }

    /**
     * A node that serves in an epoch has all that came before it, though its tree may show a lower zxid. An Apache leader
     * shows clients the start of its epoch, and the clients of a restored cluster have seen zxids of its earlier life.
     */
    private boolean hasSeenMore(long seenZxid) {
        boolean beforeThisEpoch = availability.serving() && seenZxid <= Zxid.of(availability.epoch(), 0);
        return seenZxid > availability.tree().lastZxid() && !beforeThisEpoch;
    }

    private void open(Client client) {
        bind(client, sessionIds.next(availability.tree()), settings.localSessions() || !availability.serving());
        if (client.session().isLocal()) {
            grant(client);
        } else {
            client.pipeline().createSession();
        }
    }

    private void resume(Client client, ConnectRequest request) {
        boolean local = localSessions.contains(request.session);
        Client earlier = clients.ofSession(request.session);
        if (!local && !availability.serving()) {
            client.connection().refuse(Refusal.NOT_SERVING);
        } else if (!hasGoodPassword(client)) {
            doubtPassword(client, local);
        } else if (earlier != null && !earlier.equals(client)) {
            clients.replace(earlier, client);
        } else if (local) {
            bind(client, request.session, true);
            grant(client);
        } else {
            bind(client, request.session, false);
            leader.revalidate(request.session, client.session().timeoutMillis(), alive -> revalidated(client, alive));
        }
    }

    private boolean hasGoodPassword(Client client) {
        ConnectRequest request = client.session().request();
        return keyring.accepts(request, localSessions.passwordKey(request.session));
    }

    /** The client may have its password from a node that is ahead of this one, so this one catches up before it judges. */
    private void doubtPassword(Client client, boolean local) {
        if (local || keyring.isFixed()) {
            refuseForGood(client, Refusal.WRONG_PASSWORD);
            return;
        }
        leader.sync(0, 0, "/", () -> {
            if (hasGoodPassword(client)) {
                proceed(client);
            } else if (!client.isClosed()) {
                refuseForGood(client, Refusal.WRONG_PASSWORD);
            }
        });
    }

    private void bind(Client client, long id, boolean local) {
        client.session().assign(id, !local ? Scope.GLOBAL : availability.serving() ? Scope.LOCAL : Scope.READ_ONLY);
        clients.bind(client);
    }

    private void revalidated(Client client, boolean alive) {
        if (availability.leaderLogsMoves()) {
            conclude(client, alive);
        } else {
            // An Apache leader answers at once, though the session's earlier writes may not have committed yet.
            leader.sync(client.session().id(), 0, "/", () -> conclude(client, alive));
        }
    }

    private void conclude(Client client, boolean alive) {
        if (client.isClosed()) {
            return;
        }
        if (!alive) {
            refuseForGood(client, Refusal.SESSION_EXPIRED);
        } else if (hasGoodPassword(client)) {
            grant(client);
        } else {
            // This node was behind when it first looked, and that password is good no longer.
            refuseForGood(client, Refusal.WRONG_PASSWORD);
        }
    }

    private static void refuseForGood(Client client, Refusal why) {
        reply(client, 0, 0, new byte[SessionPasswords.BYTES]);
        client.connection().refuse(why);
    }

    private static void reply(Client client, int timeoutMillis, long id, byte[] password) {
        Session session = client.session();
        session.request().writeReply(client.replies().beginBare(), timeoutMillis, id, password, session.isReadOnly());
        client.replies().end();
    }
}
