package io.quorate.client.session;

import io.quorate.client.lease.Lease;
import io.quorate.invariant.Invariant;
import io.quorate.replica.PasswordState;
import io.quorate.txn.WriteRequest;
import org.jspecify.annotations.Nullable;

/** One connection's session, from its connect request on. No other class changes any of this state. */
public final class Session {
    /** Who knows of the session, and so who ends it. */
    public enum Scope {
        /** It is in the history, any node can resume it, and the leader expires it. */
        GLOBAL,
        /** It exists and expires on this node alone. */
        LOCAL,
        /** A local session that was granted while the node had no leader. */
        READ_ONLY
    }

    private enum Stage {
        /** No connect request has come. The socket may yet turn out to carry a four-letter word. */
        UNREQUESTED,
        REQUESTED,
        ESTABLISHED
    }

    private final Lease lease;
    private final Availability availability;
    private final LocalSessions localSessions;
    private Stage stage = Stage.UNREQUESTED;
    private Scope scope = Scope.GLOBAL;
    private @Nullable ConnectRequest request;
    private long id;
    private int timeoutMillis;
    private String passwordKey = PasswordState.NO_KEY;
    private long grantedMillis;
    private boolean passwordArrived;

    public Session(Lease lease, Availability availability, LocalSessions localSessions) {
        this.lease = lease;
        this.availability = availability;
        this.localSessions = localSessions;
    }

    public void requested(ConnectRequest connect, int grantedTimeoutMillis) {
        Invariant.check(stage == Stage.UNREQUESTED, "a connection asks for one session");
        stage = Stage.REQUESTED;
        request = connect;
        timeoutMillis = grantedTimeoutMillis;
    }

    /** Says which session this is to be. It is said again if the leader changes before the session is established. */
    public void assign(long sessionId, Scope sessionScope) {
        Invariant.check(stage == Stage.REQUESTED, "a session gets its id between its request and its grant");
        Invariant.check(id == 0 || id == sessionId, "a connection keeps to one session");
        id = sessionId;
        scope = sessionScope;
        lease.requested(id, timeoutMillis);
    }

    /** The client has been told that it has the session, and its password under {@code key}. */
    public void establish(String key, long nowMillis) {
        Invariant.check(stage == Stage.REQUESTED && id != 0, "a session is granted once, after it has an id");
        stage = Stage.ESTABLISHED;
        passwordKey = key;
        grantedMillis = nowMillis;
        if (isLocal()) {
            localSessions.add(id, timeoutMillis, key);
        } else {
            lease.start();
        }
        touch();
    }

    /** Notes a sign of life, which puts off the session's expiry. */
    public void touch() {
        if (stage != Stage.ESTABLISHED) {
            return;
        }
        if (isLocal()) {
            localSessions.renew(id, timeoutMillis);
        } else {
            lease.touch();
        }
    }

    /** Makes a local session a global one. The caller sends {@link #creation} ahead of the session's next write. */
    public void upgrade() {
        Invariant.check(scope == Scope.LOCAL, "only a local session with a leader is upgraded");
        scope = Scope.GLOBAL;
        localSessions.remove(id);
        lease.requested(id, timeoutMillis);
        lease.start();
    }

    /** Ends a local session, which takes no transaction. */
    public void closeLocally() {
        Invariant.check(isLocal(), "only a transaction closes a global session");
        localSessions.remove(id);
    }

    /** The write that puts the session into the history. */
    public WriteRequest creation() {
        return WriteRequest.createSession(id, timeoutMillis);
    }

    /**
     * Whether this node answers the client's requests. Without a leader even a ping goes unanswered. When the answers of a
     * global session may leave is for its {@link Lease} to say.
     */
    public boolean mayBeAnswered() {
        return availability.serving() || scope == Scope.READ_ONLY;
    }

    public boolean isRequested() {
        return stage != Stage.UNREQUESTED;
    }

    /** Whether the client has asked for a session, and has no answer yet. */
    public boolean isPending() {
        return stage == Stage.REQUESTED;
    }

    public boolean isEstablished() {
        return stage == Stage.ESTABLISHED;
    }

    public boolean isLocal() {
        return scope != Scope.GLOBAL;
    }

    public boolean isReadOnly() {
        return scope == Scope.READ_ONLY;
    }

    public ConnectRequest request() {
        return Invariant.present(request, "the connect request is read before it is used");
    }

    public String passwordKey() {
        return passwordKey;
    }

    public long grantedMillis() {
        return grantedMillis;
    }

    /** Notes that the client will come back with no other password than it was granted here. */
    public void passwordArrived() {
        passwordArrived = true;
    }

    public boolean hasPasswordArrived() {
        return passwordArrived;
    }

    /** 0 until one is assigned. */
    public long id() {
        return id;
    }

    public int timeoutMillis() {
        return timeoutMillis;
    }
}
