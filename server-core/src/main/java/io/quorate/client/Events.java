package io.quorate.client;

import io.quorate.client.ClientListener.Drop;
import io.quorate.client.ClientListener.Refusal;

/** Counts what happens to clients, and tells the listener. */
final class Events {
    private final ClientListener listener;
    long authFailures;
    long refusals;
    long drops;

    Events(ClientListener listener) {
        this.listener = listener;
    }

    void opened(Connection connection, boolean resumed) {
        listener.sessionOpened(connection.session, connection.address(), connection.credentials.shown(), resumed);
    }

    void authenticated(Connection connection) {
        listener.authenticated(connection.session, connection.address(), connection.credentials.shown());
    }

    void expired(long session) {
        listener.sessionExpired(session);
    }

    void refused(Connection connection, Refusal why) {
        refusals++;
        listener.connectionRefused(connection.address(), why);
    }

    void dropped(Connection connection, Drop why) {
        drops++;
        if (why == Drop.AUTH_FAILED) {
            authFailures++;
        }
        listener.connectionDropped(connection.address(), why);
    }
}
