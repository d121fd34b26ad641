package io.quorate.agent.http;

/** Where the parts of the agent add their routes. Paths match exactly; a last part of {@code *} matches any. */
public interface Router {
    /** Who may call a route. Whatever reveals a znode, a session or a secret needs the token. */
    enum Access {
        OPEN,
        TOKEN
    }

    /** Runs on a pool thread, and may block for a bounded time. */
    @FunctionalInterface
    interface Route {
        /** An {@link HttpFailure} becomes its status; any other exception becomes 500 with its message. */
        Reply handle(Request request) throws Exception;
    }

    void get(String path, Access access, Route route);

    /** A route that changes something, and so always needs the token. */
    void post(String path, Route route);
}
