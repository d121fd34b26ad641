package io.quorate.agent.api;

/**
 * Where things are. The token travels as {@code Authorization: Bearer TOKEN}. Any status but 200 comes with an {@link
 * ApiError}.
 */
public final class Api {
    /** The four-letter word that a Quorate node answers with its {@link NodeView}, and Apache with silence. */
    public static final String DISCOVERY_WORD = "qrte";

    /** The release of Apache ZooKeeper that a node gives as its own, for the programs that compare versions. */
    public static final String APACHE_VERSION = "3.9.6";

    /** What the version that a Quorate node gives in {@code srvr} contains, and Apache's does not. */
    public static final String VERSION_MARK = "-quorate";

    /** GET, open: a {@link NodeView}. */
    public static final String NODE = "/v1/node";

    /** GET, open: 200 while the node serves, else 503. */
    public static final String HEALTH = "/v1/health";

    /** GET, open: Prometheus text. */
    public static final String METRICS = "/metrics";

    /** GET, token: a {@link ConfigView}. */
    public static final String CONFIG = "/v1/config";

    /** GET, token: a {@link StartCheck}. */
    public static final String START_CHECK = "/v1/config/check";

    /** POST, token: a {@link RestartOrder}, answered by {@link RestartOrder.Accepted} before the node stops. */
    public static final String RESTART = "/v1/restart";

    /** POST to the leader, token: a {@link TransferOrder}, answered by {@link TransferOrder.Result}. */
    public static final String TRANSFER = "/v1/leader/transfer";

    /** POST to the leader, token: a {@link ReconfigureOrder}, answered by {@link ReconfigureOrder.Result}. */
    public static final String RECONFIGURE = "/v1/reconfigure";

    /** POST to the leader, token: has clients given Apache's session passwords. Answered by {@link NodeView.Passwords}. */
    public static final String UNKEY_PASSWORDS = "/v1/passwords/unkey";

    /** The status of an order that was refused as unsafe, and changed nothing. */
    public static final int REFUSED = 409;

    /** The status of a request that came too often, or while another of its kind was running. */
    public static final int OVER_LIMIT = 429;

    private Api() {}
}
