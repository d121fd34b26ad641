package io.quorate.agent.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.quorate.agent.api.ApiError;
import io.quorate.agent.api.ApiJson;
import java.io.IOException;
import java.io.OutputStream;

/**
 * What a route answers.
 *
 * @param streamed whether the body leaves in chunks as it is written, rather than whole and with its length
 */
public record Reply(int status, String contentType, boolean streamed, Body body) {
    public static final String JSON = "application/json";

    /** Called exactly once, on the route's thread, even if the caller has gone; so it is the place to free things. */
    @FunctionalInterface
    public interface Body {
        /**
         * Writes block while the caller is slow, and fail if it has gone or stays stuck. An exception cuts a streamed
         * reply short of its last chunk, so that the caller cannot take it for complete.
         */
        void writeTo(OutputStream out) throws IOException;
    }

    public static Reply json(Object document) {
        return bytes(JSON, ApiJson.write(document));
    }

    public static Reply text(String contentType, String text) {
        return bytes(contentType, text.getBytes(UTF_8));
    }

    public static Reply bytes(String contentType, byte[] bytes) {
        return new Reply(200, contentType, false, out -> out.write(bytes));
    }

    public static Reply stream(String contentType, Body body) {
        return new Reply(200, contentType, true, body);
    }

    static Reply error(int status, String message) {
        return json(new ApiError(message)).withStatus(status);
    }

    public Reply withStatus(int newStatus) {
        return new Reply(newStatus, contentType, streamed, body);
    }
}
