package io.quorate.cli.store;

import io.quorate.cli.output.CliException;
import io.quorate.cli.store.catalog.History;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * The one object of a store that changes often: who writes to it, and how far they have come.
 *
 * @param term one more than that of the writer before
 * @param writer random for each process
 * @param host for people
 * @param stopped the writer has left, so the next need not wait
 * @param history the folder that {@code zxid} is in; null before the first base
 * @param zxid the store has had all of that history up to here
 * @param completeMillis the store has all that was committed before this time, by the writer's clock; 0 if unknown
 * @param keepMillis the last {@code --keep}, so that a start without the option removes no more than before
 */
public record Heartbeat(
        int format,
        long term,
        String writer,
        String host,
        long beat,
        boolean stopped,
        @Nullable String history,
        long zxid,
        long completeMillis,
        long keepMillis) {
    public static final String KEY = "follower.json";
    public static final int FORMAT = 1;

    public static @Nullable Heartbeat read(ObjectStore store) throws IOException {
        Heartbeat found = store.document(KEY, Heartbeat.class);
        if (found != null && found.format != FORMAT) {
            throw CliException.failed(
                    store.name() + " has format " + found.format + ", and this release reads " + FORMAT);
        }
        return found;
    }

    /** Whether the store once had more than what ends at this place. */
    public boolean isBeyond(History last, long end) {
        History written = history == null ? null : History.parse(history);
        int order = written == null ? -1 : written.compareTo(last);
        return order > 0 || (order == 0 && zxid > end);
    }
}
