package io.quorate.agent.api;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The routes through which undelete, cp and import keep what a client cannot see or ask for. All need the token. */
public final class GraftApi {
    /**
     * GET: the node's {@link Terms}. POST to the leader: encoded {@link io.quorate.txn.Graft}s, answered by an {@link
     * Outcome}. A list that is too long for one body comes in parts, each with {@code ?upload=} a number of the caller's
     * choice, {@code &offset=} and {@code &total=}.
     */
    public static final String GRAFT = "/v1/graft";

    /** GET: the containers and TTL nodes, each as a ZooKeeper string with its path and a long with its TTL, or 0. */
    public static final String KINDS = "/v1/data/kinds";

    public static final int MAX_PART_BYTES = 240 << 10;

    /** What the node accepts. {@code maxZnodeBytes} is for a path, its data and its ACL together. */
    public record Terms(int maxZnodeBytes, boolean ttls, List<String> aclSchemes) {}

    /**
     * What a committed request did. For a part that is not the last, all is null or 0.
     *
     * @param differing how many znodes now have other data or another ACL than was asked for
     * @param error ZooKeeper's code, if nothing was written; else 0
     * @param errorPath the znode that has the error, if it is one znode's
     */
    public record Outcome(
            @Nullable String zxid,
            int created,
            int replaced,
            int differing,
            int error,
            @Nullable String errorPath) {}

    private GraftApi() {}
}
