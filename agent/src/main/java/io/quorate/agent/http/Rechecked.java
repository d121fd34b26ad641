package io.quorate.agent.http;

import io.quorate.agent.api.Deadline;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.function.BooleanSupplier;

/** A stream may run for weeks, so its token is checked again as it goes. Once that fails, so do its writes. */
final class Rechecked extends FilterOutputStream {
    private static final Duration INTERVAL = Duration.ofSeconds(1);

    private final BooleanSupplier stillAllowed;
    private Deadline due = Deadline.after(INTERVAL);

    private Rechecked(OutputStream out, BooleanSupplier stillAllowed) {
        super(out);
        this.stillAllowed = stillAllowed;
    }

    static Reply reply(Reply reply, BooleanSupplier stillAllowed) {
        return reply.streamed()
                ? new Reply(
                        reply.status(),
                        reply.contentType(),
                        true,
                        out -> reply.body().writeTo(new Rechecked(out, stillAllowed)))
                : reply;
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        if (due.passed()) {
            if (!stillAllowed.getAsBoolean()) {
                throw new IOException("the caller's token has been withdrawn");
            }
            due = Deadline.after(INTERVAL);
        }
        out.write(bytes, offset, length);
    }
}
