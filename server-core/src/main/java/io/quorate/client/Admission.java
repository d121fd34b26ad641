package io.quorate.client;

import io.quorate.client.ClientListener.Refusal;
import io.quorate.client.Request.Kind;
import io.quorate.wire.OpCode;
import io.quorate.wire.WireWriter;
import io.quorate.wire.Zxid;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One connection's way from its connect request to a session. A refusal closes the socket in silence, which sends the
 * client elsewhere. Only a session that is gone for good gets the expired reply.
 */
final class Admission {
    private final Context context;
    private final Connection connection;
    private @Nullable ConnectRequest request;

    Admission(Context context, Connection connection) {
        this.context = context;
        this.connection = connection;
    }

    void begin(ConnectRequest request) {
        this.request = request;
        ClientSettings settings = context.settings;
        connection.timeoutMillis = Math.min(
                settings.maxSessionTimeoutMillis(),
                Math.max(settings.minSessionTimeoutMillis(), request.timeoutMillis));
        connection.credentials.start();
        proceed();
    }

    /** Takes the next step. Called again when a leader has been found, or an earlier connection has made way. */
    void proceed() {
        if (!connection.isAdmitting() || !connection.pipeline.isEmpty()) {
            return;
        }
        Availability availability = context.availability;
        if (availability.draining()) {
            connection.refuse(Refusal.NOT_SERVING);
        } else if (availability.serving()) {
            admit();
        } else if (availability.readOnly(context.tree) && request().acceptsReadOnly) {
            connection.readOnly = true;
            admit();
        } else if (!availability.holds(connection.timeoutMillis)) {
            connection.refuse(Refusal.NOT_SERVING);
        }
    }

    void revalidated(boolean alive) {
        if (alive) {
            grant(context.upstream.lastLoggedZxid());
        } else {
            refuseForGood(Refusal.SESSION_EXPIRED);
        }
    }

    void grant(long arrivalZxid) {
        long session = connection.session;
        connection.arrivalZxid = arrivalZxid;
        reply(connection.timeoutMillis, session, context.passwords.of(session));
        connection.establish();
        context.events.opened(connection, request().session != 0);
    }

    /** The write that makes the connection's session a global one. */
    Request createSession() {
        byte[] body =
                new WireWriter(Integer.BYTES).writeInt(connection.timeoutMillis).array();
        return new Request(Kind.WRITE, 0, OpCode.CREATE_SESSION, body, List.of(), context.loop.nowMillis());
    }

    private void admit() {
        if (isClientAhead()) {
            connection.refuse(Refusal.CLIENT_AHEAD);
        } else if (request().session == 0) {
            open();
        } else {
            resume(request().session);
        }
    }

    /** An Apache leader shows the start of its epoch as a zxid, which a node that serves in that epoch has passed. */
    private boolean isClientAhead() {
        long seen = request().lastZxidSeen;
        return seen > context.tree.lastZxid()
                && (connection.readOnly || Zxid.counter(seen) != 0 || Zxid.epoch(seen) > context.upstream.epoch());
    }

    private void open() {
        connection.session = context.sessionIds.next(context.tree);
        context.connections.bind(connection);
        if (context.settings.localSessions() || connection.readOnly) {
            connection.local = true;
            grant(context.tree.lastZxid());
        } else {
            connection.pipeline.add(createSession());
        }
    }

    private void resume(long session) {
        connection.local = context.localSessions.contains(session);
        if (connection.readOnly && !connection.local) {
            connection.refuse(Refusal.NOT_SERVING);
            return;
        }
        if (!request().hasPassword(context.passwords.of(session))) {
            refuseForGood(Refusal.WRONG_PASSWORD);
            return;
        }
        Connection earlier = context.connections.ofSession(session);
        if (earlier != null && earlier != connection) {
            earlier.yieldTo(connection);
            return;
        }
        connection.session = session;
        context.connections.bind(connection);
        if (connection.local) {
            grant(context.tree.lastZxid());
        } else {
            context.upstream.revalidate(session, connection.timeoutMillis);
        }
    }

    private void refuseForGood(Refusal why) {
        reply(0, 0, new byte[SessionPasswords.BYTES]);
        connection.refuse(why);
    }

    private void reply(int timeoutMillis, long session, byte[] password) {
        request().writeReply(connection.replies.beginBare(), timeoutMillis, session, password, connection.readOnly);
        connection.replies.end();
    }

    private ConnectRequest request() {
        return Objects.requireNonNull(request);
    }
}
