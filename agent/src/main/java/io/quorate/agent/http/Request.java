package io.quorate.agent.http;

import com.fasterxml.jackson.core.JsonProcessingException;
import io.quorate.agent.api.ApiJson;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A request that has passed the limits and its route's access check. */
public final class Request {
    private static final byte[] EMPTY_OBJECT = {'{', '}'};

    private final String path;
    private final Map<String, List<String>> query;
    private final byte[] body;
    private @Nullable Object document;
    private boolean undone;

    Request(String path, Map<String, List<String>> query, byte[] body) {
        this.path = path;
        this.query = query;
        this.body = body;
    }

    public String path() {
        return path;
    }

    public @Nullable String query(String name) {
        List<String> values = query.get(name);
        return values == null ? null : values.get(0);
    }

    /** A query parameter in decimal or {@code 0x} hex. */
    public long number(String name, long fallback) {
        String text = query(name);
        try {
            return text == null ? fallback : Long.decode(text);
        } catch (NumberFormatException e) {
            throw new HttpFailure(400, "the parameter " + name + " is not a number");
        }
    }

    /** The JSON body; an absent one counts as an empty object. */
    public <T> T body(Class<T> type) {
        try {
            T read = ApiJson.read(body.length == 0 ? EMPTY_OBJECT : body, type);
            document = read;
            return read;
        } catch (IOException e) {
            String cause = e instanceof JsonProcessingException json ? json.getOriginalMessage() : e.getMessage();
            throw new HttpFailure(400, "the body is not a " + type.getSimpleName() + ": " + cause);
        }
    }

    /** A body that is not JSON. */
    public byte[] bytes() {
        return body;
    }

    /** For the audit log: what stands for a body that is not JSON. */
    public void auditAs(Object summary) {
        document = summary;
    }

    /** For the audit log: the order has not done what it asks, though the reply that says so has the status 200. */
    public void markUndoneIf(boolean condition) {
        undone |= condition;
    }

    boolean isUndone() {
        return undone;
    }

    /** What {@link #body} has returned. Unlike the bytes, it has no field that the route does not know. */
    @Nullable
    Object document() {
        return document;
    }
}
