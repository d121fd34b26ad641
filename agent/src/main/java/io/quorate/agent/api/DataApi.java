package io.quorate.agent.api;

import io.quorate.storage.disk.FileProblem;
import io.quorate.storage.history.Examination;
import io.quorate.wire.Zxid;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The routes that hand out a node's data. All are GET, and all need the token. */
public final class DataApi {
    /** The committed tree as it is now, as the content of a snapshot file. Its zxid is in the trailer. */
    public static final String IMAGE = "/v1/data/image";

    /** The {@link Snapshots} on disk. */
    public static final String SNAPSHOTS = "/v1/data/snapshots";

    /** The file of the snapshot at {@code ?zxid=}. */
    public static final String SNAPSHOT = "/v1/data/snapshot";

    /**
     * The transactions above {@code ?after=} and up to {@code ?upTo=}, each as a length and its bytes. It waits a while
     * for those still to be logged, and ends early where the log does not have the next one.
     */
    public static final String LOG = "/v1/data/log";

    /**
     * The node's journal of who its sessions were, from {@code ?from=} on, which is 0 for all of it. The reply is a long,
     * the {@code from} that continues it, and then the lines.
     */
    public static final String CLIENTS = "/v1/data/clients";

    /** A {@link Check} of the node's own files. */
    public static final String CHECK = "/v1/data/check";

    /** File names, oldest first. */
    public record Snapshots(List<String> names, @Nullable Map<String, String> settings) {}

    /**
     * Whether the node would restart from its files.
     *
     * @param lastZxid how far they reach
     */
    public record Check(boolean usable, String lastZxid, List<String> problems) {
        /** A running node's log is torn whenever it is caught in mid-write, so that is not reported. */
        public static Check of(Examination found) {
            return new Check(
                    found.damage() == null,
                    Zxid.hex(found.lastZxid()),
                    found.problems().stream()
                            .filter(problem -> problem.fatal() || problem.kind() != FileProblem.Kind.TORN_TAIL)
                            .map(FileProblem::describe)
                            .toList());
        }
    }

    private DataApi() {}
}
