package io.quorate.agent.api;

import io.quorate.membership.Endpoint;
import io.quorate.membership.Membership;
import io.quorate.replica.MemoryStatus;
import io.quorate.replica.TreeComparison;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A node's own view of itself and its cluster. It holds no secret, session id or znode.
 *
 * @param id 0 for a standalone server
 * @param state leading, following, observing or looking; a standalone server leads
 * @param phase election, discovery, synchronization or broadcast
 * @param serving whether it has a leader and takes sessions
 * @param sinceMillis the time of day at which it entered this phase
 * @param waitingFor in words, what keeps it from serving
 * @param waitingCause the same as the name of a {@link io.quorate.replica.Cause}; null while it serves, or from an older release
 * @param vouches false while it may have lost state, and so does not vote
 * @param stopping it is handing over and draining its clients
 * @param stalledMillis 0, or how long the replica thread has not answered; the rest of the view is then that old
 * @param zxid the last transaction applied
 * @param cluster the identity of the history that it holds
 * @param config the active membership, as the text of {@code /zookeeper/config}; empty for a standalone server
 * @param pendingConfig a change that is proposed but not committed, in the same form
 * @param members everyone in either configuration, and always this node
 * @param learners the followers and observers that get their transactions from this node
 * @param comparison how its tree stood beside the voters'; null from a release that does not compare trees
 * @param takeOver how soon it would replace a silent leader; null from a release that always waits for syncLimit
 * @param memory how full its tree is; null from a release that does not count it
 * @param sockets the descriptors of its client ports; null from a release that does not ration them
 * @param passwords those of sessions; null from a release that does not key them by itself
 */
public record NodeView(
        long id,
        String version,
        Jvm jvm,
        String state,
        String phase,
        boolean serving,
        boolean standalone,
        boolean readOnly,
        long sinceMillis,
        @Nullable String waitingFor,
        @Nullable String waitingCause,
        boolean vouches,
        boolean stopping,
        long stalledMillis,
        long acceptedEpoch,
        long currentEpoch,
        String zxid,
        String lastLoggedZxid,
        @Nullable Long leader,
        Vote vote,
        @Nullable String cluster,
        String config,
        @Nullable String pendingConfig,
        List<Peer> members,
        List<Learner> learners,
        Settings settings,
        Load load,
        @Nullable Comparison comparison,
        @Nullable TakeOver takeOver,
        @Nullable Memory memory,
        @Nullable Sockets sockets,
        @Nullable Passwords passwords) {

    /** Reads what a node sent. Whatever is read from the view later is there, and parses. */
    public static NodeView parse(byte[] json) throws NoAnswerException {
        try {
            NodeView view = ApiJson.read(json, NodeView.class);
            view.validate();
            return view;
        } catch (IOException | RuntimeException e) {
            throw new NoAnswerException(Contact.UNREADABLE, "its description of itself cannot be read", e);
        }
    }

    private void validate() {
        Stream.of(jvm.startId(), settings, load, version).forEach(Objects::requireNonNull);
        learners.forEach(Objects::requireNonNull);
        if (passwords != null) {
            Objects.requireNonNull(passwords.state());
        }
        if (takeOver != null) {
            takeOver.unable().forEach(Objects::requireNonNull);
        }
        if (!Set.of("leading", "following", "observing", "looking").contains(state)
                || !zxid.matches("0x[0-9a-f]{1,16}")) {
            throw new IllegalArgumentException("no such state or zxid");
        }
        Stream.of(config, pendingConfig == null ? "" : pendingConfig).forEach(Membership::parse);
        Stream<Peer> learning = learners.stream().map(Learner::ports).filter(Objects::nonNull);
        for (Peer peer : Stream.concat(members.stream(), learning).toList()) {
            Objects.requireNonNull(peer.host());
            Stream.of(peer.client(), peer.secureClient(), peer.agent())
                    .filter(Objects::nonNull)
                    .forEach(Endpoint::parse);
        }
    }

    /**
     * The process.
     *
     * @param startId differs in every JVM, even where the pid does not
     * @param supervised whether a launcher will start another JVM on a restart order
     */
    public record Jvm(long pid, String startId, long startedMillis, boolean supervised) {}

    /** The vote that a node is casting, or the one that it finished on. */
    public record Vote(long candidate, long epoch, String zxid, long round) {}

    /**
     * Where a member listens, as {@code host:port}. A wildcard host means the host on which this view was obtained.
     *
     * @param role voter or observer
     * @param client its plaintext client port; null if it has none or this node has not learnt it
     * @param agent null if it has none, is an Apache server, or has not been heard from
     * @param agentTls whether the agent's port also speaks TLS
     * @param barriers each {@link Barrier} that it has up, in lower case; null if it does not tell
     */
    public record Peer(
            long id,
            String role,
            String host,
            @Nullable String client,
            @Nullable String secureClient,
            @Nullable String agent,
            boolean agentTls,
            @Nullable List<String> barriers) {}

    /**
     * A follower or observer, as {@link io.quorate.replica.ReplicaStatus.Learner} describes it. It need not be a member.
     *
     * @param ports what it has advertised, at the address that it calls from; null unless it runs Quorate
     */
    public record Learner(
            long id,
            String address,
            boolean observer,
            boolean quorate,
            boolean synced,
            String ackedZxid,
            long lag,
            long backlogBytes,
            double syncProgress,
            long ackMillis,
            long silentMillis,
            @Nullable Peer ports) {}

    /**
     * The latest comparison of trees, as {@link TreeComparison} describes it.
     *
     * @param outcome not_compared, agreed, no_majority or astray
     */
    public record Comparison(
            String outcome,
            String zxid,
            List<Long> agreeing,
            List<Long> differing,
            List<Long> uncompared,
            List<Long> copies,
            long timesAstray) {

        public boolean endedIn(TreeComparison.Outcome expected) {
            return expected.name().equalsIgnoreCase(outcome);
        }
    }

    /**
     * The passwords of sessions.
     *
     * @param state {@code secret}, or the {@link io.quorate.replica.PasswordState.Phase} in lower case
     * @param sessionsBehind during a change, how many sessions may still hold an older password
     */
    public record Passwords(String state, int sessionsBehind) {}

    /** How soon a silent leader would be replaced, as {@link io.quorate.replica.TakeOverStatus} describes it. */
    public record TakeOver(boolean early, long thresholdMillis, List<Long> unable, boolean keepsPausing) {}

    /** How many sockets its client ports have open, and how many they may have. */
    public record Sockets(long open, long limit) {}

    /** How full the tree is, as {@link MemoryStatus} describes it. */
    public record Memory(
            long treeBytes,
            long ownLimitBytes,
            long limitBytes,
            long limitedBy,
            boolean enforced,
            long imageBytes,
            long refusedWrites) {
        /** How much of the limit the tree takes, rounded down. It can pass 100. */
        public long percent() {
            return 100 * treeBytes / Math.max(1, limitBytes);
        }

        /** Whether an operator should be warned. */
        public boolean filling() {
            return percent() >= MemoryStatus.WARNING_PERCENT;
        }

        public boolean full() {
            return percent() >= 100;
        }
    }

    /**
     * The settings that operations depend on.
     *
     * @param tokenConfigured false if the agent refuses every order
     */
    public record Settings(
            int tickMillis, int initLimit, int syncLimit, boolean reconfigEnabled, boolean tokenConfigured) {}

    /**
     * The figures of {@code srvr} and {@code mntr}. Like them, {@code znodes} counts the root twice.
     *
     * @param digestMismatches how often its tree differed from the leader's digest; null if the node does not say
     */
    public record Load(
            long connections,
            long outstanding,
            long received,
            long sent,
            double avgLatencyMillis,
            long maxLatencyMillis,
            long znodes,
            long dataBytes,
            long ephemerals,
            long sessions,
            long watches,
            @Nullable Long digestMismatches) {}
}
