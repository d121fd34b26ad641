package io.quorate.agent.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.quorate.storage.history.Cursor;
import java.net.URLEncoder;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The stream of committed transactions, for the token role {@code backup}. Each frame is an int and what that announces: a
 * transaction of that many bytes, or one of the constants below. The stream ends when the node leaves its leader.
 */
public final class FeedApi {
    public static final String PATH = "/v1/data/feed";

    /** The node is there, and has nothing to say yet. */
    public static final int WAITING = 0;

    /** A long follows: all that was committed this many milliseconds after the stream began has been sent. */
    public static final int CAUGHT_UP = -1;

    /** A string follows, which says why the node's files do not continue the cursor. It is the last frame. */
    public static final int GAP = -2;

    /** The same, where they hold another history. */
    public static final int DIVERGED = -3;

    /** How long a node's log may stand still behind what it has committed, before the stream ends. */
    public static final Duration LOG_PATIENCE = Duration.ofSeconds(2);

    private FeedApi() {}

    /** {@code cluster} is the id that the caller saw at this node; the node refuses if it has another by now. */
    public static String path(Cursor cursor, @Nullable String cluster) {
        return PATH + "?after=" + cursor.zxid() + "&fingerprint=" + cursor.fingerprint() + "&mustMatch="
                + cursor.mustMatch() + (cluster == null ? "" : "&cluster=" + URLEncoder.encode(cluster, UTF_8));
    }
}
