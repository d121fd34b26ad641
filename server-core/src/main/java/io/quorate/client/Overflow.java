package io.quorate.client;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.quorate.client.connection.ClientListener.Refusal;
import io.quorate.client.connection.Connection;
import io.quorate.host.Loop;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Turns away the connections that are over a limit. One from loopback may first say {@code ruok}: a liveness probe that
 * got no answer would have a full node killed, and its clients would then fill the next.
 */
final class Overflow {
    static final int MAX_VISITS = 16;
    static final int GRACE_MILLIS = 1000;
    private static final String PROBE = "ruok";

    private final Loop loop;
    private final Words words;
    private int visits;

    Overflow(Loop loop, Words words) {
        this.loop = loop;
        this.words = words;
    }

    /** Returns what takes the connection's input from now on, or null if it has been closed. */
    @Nullable
    Visit turnAway(Connection connection, Refusal why) {
        if (visits == MAX_VISITS || !connection.address().getAddress().isLoopbackAddress()) {
            connection.refuse(why);
            return null;
        }
        visits++;
        Loop.Timer grace = loop.after(GRACE_MILLIS, () -> connection.refuse(why));
        connection.afterClosing(() -> {
            visits--;
            grace.cancel();
        });
        return new Visit(connection, why);
    }

    /** A connection that has no place, and is held for its first four bytes. */
    final class Visit implements Words.Reply {
        private final Connection connection;
        private final Refusal why;

        private Visit(Connection connection, Refusal why) {
            this.connection = connection;
            this.why = why;
        }

        /** As {@link io.quorate.host.LinkHandler#received}. */
        int received(byte[] bytes, int from, int to) {
            if (connection.isClosed()) {
                return to;
            }
            if (to - from < PROBE.length()) {
                return from;
            }
            if (PROBE.equals(new String(bytes, from, PROBE.length(), US_ASCII))) {
                connection.await(Connection.Wait.WORD);
                words.answer(PROBE, this);
            } else {
                connection.refuse(why);
            }
            return to;
        }

        @Override
        public void part(String text, Consumer<Boolean> then) {
            end(text);
            then.accept(false);
        }

        @Override
        public void end(@Nullable String text) {
            if (text != null && !connection.isClosed()) {
                connection.link().out().writeRaw(text.getBytes(US_ASCII));
            }
            connection.close();
        }
    }
}
