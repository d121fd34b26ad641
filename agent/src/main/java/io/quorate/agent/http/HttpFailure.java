package io.quorate.agent.http;

/** Ends a request with a status, and a message that says why and what to do next. */
public final class HttpFailure extends RuntimeException {
    private final int status;

    public HttpFailure(int status, String message) {
        super(message, null, false, false);
        this.status = status;
    }

    public int status() {
        return status;
    }
}
