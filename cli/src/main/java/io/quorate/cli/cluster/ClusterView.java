package io.quorate.cli.cluster;

import io.quorate.agent.api.Contact;
import io.quorate.agent.api.NodeView;
import io.quorate.agent.api.ShutPort;
import io.quorate.cli.cluster.NodeReport.State;
import io.quorate.cli.output.CliException;
import io.quorate.cli.output.Style;
import io.quorate.cli.output.Text;
import io.quorate.membership.Endpoint;
import io.quorate.membership.Member;
import io.quorate.membership.Membership;
import io.quorate.wire.Zxid;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * A cluster at one moment. Building one does no I/O, and reading one needs no clock.
 *
 * @param membership the one in force; a standalone server is its only voter; empty if no node told it
 * @param nodes one for each member, by id
 * @param outsiders what was found at addresses that are no member's: joiners, removed nodes, other clusters
 * @param commit whether a transaction was committed, if that was tried
 * @param shutPorts the client ports that would not answer this host, if the view was taken by any door
 */
public record ClusterView(
        Membership membership,
        boolean standalone,
        List<NodeReport> nodes,
        List<NodeReport> outsiders,
        CommitCheck commit,
        List<ShutPort> shutPorts) {

    public ClusterView(
            Membership membership,
            boolean standalone,
            List<NodeReport> nodes,
            List<NodeReport> outsiders,
            CommitCheck commit) {
        this(membership, standalone, nodes, outsiders, commit, List.of());
    }

    /** The verdict. Degraded means that it serves, with some member missing or behind. Unknown means that a quorum may be among the nodes whose ports are shut to this host. */
    public enum Health {
        HEALTHY,
        DEGRADED,
        UNAVAILABLE,
        UNKNOWN;

        /** Its name, in its colour. */
        public Style.Styled styled() {
            return (this == HEALTHY ? Style.GOOD : this == DEGRADED ? Style.WARN : Style.BAD).of(Text.word(this));
        }
    }

    /** Gives each member its best report. */
    public static ClusterView of(Membership reported, Collection<NodeReport> reports) {
        Membership membership = reported;
        NodeReport alone = !reported.members().isEmpty()
                ? null
                : reports.stream().filter(ClusterView::isStandalone).findFirst().orElse(null);
        if (alone != null) {
            List<Endpoint> address = List.of(Objects.requireNonNull(alone.address()));
            membership = Membership.of(List.of(new Member(alone.id(), address, address, false, address.get(0))), 0);
        }
        List<NodeReport> nodes = new ArrayList<>();
        List<NodeReport> outsiders = new ArrayList<>(reports);
        for (Member member : membership.members().values()) {
            NodeReport best = alone != null ? alone : best(member, reports);
            nodes.add(best);
            outsiders.removeIf(other -> other.id() == member.id() && !differentProcess(best, other));
        }
        return new ClusterView(
                membership, alone != null, List.copyOf(nodes), List.copyOf(outsiders), CommitCheck.NOT_TRIED);
    }

    public ClusterView withCommit(CommitCheck check) {
        return new ClusterView(membership, standalone, nodes, outsiders, check, shutPorts);
    }

    public ClusterView withShutPorts(List<ShutPort> ports) {
        return new ClusterView(membership, standalone, nodes, outsiders, commit, ports);
    }

    /** Null unless the node's client port is known to be shut to this host. */
    public @Nullable ShutPort shutPort(NodeReport node) {
        String address = String.valueOf(node.address());
        return shutPorts.stream()
                .filter(port -> port.address().equals(address))
                .findFirst()
                .orElse(null);
    }

    /** The same view, with another report for the member of that id. */
    public ClusterView with(NodeReport report) {
        List<NodeReport> replaced = nodes.stream()
                .map(node -> node.id() == report.id() ? report : node)
                .toList();
        return new ClusterView(membership, standalone, replaced, outsiders, commit, shutPorts);
    }

    static boolean isStandalone(NodeReport report) {
        return report.membership() != null && report.membership().members().isEmpty();
    }

    private static NodeReport best(Member member, Collection<NodeReport> reports) {
        NodeReport best = NodeReport.unanswered(member.id(), null, Contact.NO_ADDRESS);
        for (NodeReport report : reports) {
            if (report.id() == member.id() && !isStandalone(report) && rank(report, member) > rank(best, member)) {
                best = report;
            }
        }
        return best;
    }

    private static int rank(NodeReport report, Member member) {
        if (report.address() == null) {
            return report.contact() == Contact.OUT_OF_REACH ? 1 : 0;
        }
        boolean asListed = member.client() != null
                && report.address().equals(member.client().on(member.host()));
        return 2 + (report.reachable() ? 4 : 0) + (report.clientAddress() != null ? 2 : 0) + (asListed ? 1 : 0);
    }

    private static boolean differentProcess(NodeReport one, NodeReport other) {
        if (one.view() != null && other.view() != null) {
            return !one.view().jvm().startId().equals(other.view().jvm().startId());
        }
        boolean otherVoters = one.membership() != null
                && other.membership() != null
                && !one.membership().voters().equals(other.membership().voters());
        return (isStandalone(other) || otherVoters) && !Objects.equals(one.address(), other.address());
    }

    /**
     * The highest version that any node has. Of equal ones it is a leader's, and of two leaders' that of the one with
     * more data, whichever answered first. Null if none told its members.
     */
    static @Nullable Membership newestMembership(Collection<NodeReport> reports) {
        NodeReport best = null;
        for (NodeReport report : reports) {
            if (report.membership() != null && (best == null || Arrays.compare(standing(report), standing(best)) > 0)) {
                best = report;
            }
        }
        return best == null ? null : best.membership();
    }

    /** A node that serves knows better than one that has only its file, and an ensemble outranks a loner. */
    private static long[] standing(NodeReport report) {
        return new long[] {
            isStandalone(report) ? 0 : report.serving() ? 2 : 1,
            Objects.requireNonNull(report.membership()).version(),
            report.state() == State.LEADING ? 1 : 0,
            Objects.requireNonNullElse(report.metric("znode_count"), 0L),
            zxid(report),
            -report.id()
        };
    }

    public @Nullable NodeReport find(long id) {
        return nodes.stream().filter(node -> node.id() == id).findFirst().orElse(null);
    }

    /** A member that the operator named. */
    public NodeReport node(long id) {
        NodeReport node = find(id);
        if (node == null) {
            throw CliException.usage("there is no node " + id + ": the members are "
                    + Text.list(membership.members().keySet()));
        }
        return node;
    }

    /** The host of a member's server line, or where it was reached if that is a wildcard. */
    public String host(long id) {
        Endpoint address = node(id).address();
        Endpoint peer = Objects.requireNonNull(membership.member(id)).quorum().get(0);
        return (address == null ? peer : peer.on(address.host())).host();
    }

    /** All that claim to lead, outsiders too. */
    public List<NodeReport> leaders() {
        List<NodeReport> leaders = new ArrayList<>(nodes);
        leaders.addAll(outsiders);
        leaders.removeIf(node -> node.state() != State.LEADING);
        return leaders;
    }

    /** The member that leads; of two, the one with the later history. */
    public @Nullable NodeReport leader() {
        NodeReport leader = null;
        for (NodeReport node : nodes) {
            if (node.state() == State.LEADING && (leader == null || zxid(node) > zxid(leader))) {
                leader = node;
            }
        }
        return leader;
    }

    /** A change of members that a Quorate leader has proposed and not yet committed. */
    public @Nullable Membership pending() {
        NodeReport leader = leader();
        String text =
                leader == null || leader.view() == null ? null : leader.view().pendingConfig();
        return text == null ? null : Membership.parse(text);
    }

    /** What the node's leader or observer master says of it, if that runs Quorate. */
    public NodeView.@Nullable Learner learner(long id) {
        return learners().stream()
                .filter(learner -> learner.id() == id)
                .findFirst()
                .orElse(null);
    }

    /** The outsiders that serve this cluster's data, as joiners and removed nodes do. */
    public List<NodeReport> guests() {
        NodeReport leader = leader();
        boolean leaderTells = leader == null || leader.view() != null;
        return outsiders.stream()
                .filter(node -> node.serving() && node.state() != State.LEADING && find(node.id()) == null)
                .filter(node -> learner(node.id()) != null || (!leaderTells && membership.equals(node.membership())))
                .toList();
    }

    /** All that get their transactions from a Quorate member, whether they are members or not. */
    public List<NodeView.Learner> learners() {
        List<NodeView.Learner> learners = new ArrayList<>();
        for (NodeReport node : nodes) {
            if (node.view() != null && node.serving()) {
                learners.addAll(node.view().learners());
            }
        }
        return learners;
    }

    /** How many transactions a serving node has yet to apply to be where the leader was. At least, across epochs. */
    public @Nullable Long lag(NodeReport node) {
        NodeReport leader = leader();
        if (leader == null || !node.serving()) {
            return null;
        }
        long ahead = zxid(leader);
        return Zxid.epoch(ahead) > Zxid.epoch(zxid(node)) ? Zxid.counter(ahead) : Math.max(0, ahead - zxid(node));
    }

    public boolean behind(NodeReport node) {
        Long lag = lag(node);
        return lag != null && lag > 0;
    }

    private static long zxid(NodeReport node) {
        return node.zxid() == null ? 0 : node.zxid();
    }

    /** Why a node cannot be counted on; null if it serves and is up to date with the leader. */
    public @Nullable String trouble(NodeReport node) {
        NodeReport leader = leader();
        NodeView own = node.view();
        if (!node.serving() || (own != null && node.problem() != null)) {
            return node.problem() == null ? Text.word(node.state()) : node.problem();
        }
        if (leader == null) {
            return "its leader was not found";
        }
        boolean astray = own != null && own.leader() != null && own.leader() != leader.id();
        if (node.id() != leader.id()
                && (node.state() == State.LEADING || (astray && node.state() != State.OBSERVING))) {
            return "it does not follow node " + leader.id();
        }
        if (behind(node)) {
            return Text.count(Objects.requireNonNull(lag(node)), "transaction") + " behind";
        }
        if (node.id() == leader.id() || !membership.isVoter(node.id())) {
            return null;
        }
        if (node.state() == State.OBSERVING || (own != null && !own.vouches())) {
            return "it does not vote yet";
        }
        return leader.view() == null ? null : leadersDoubt(leader.view(), node.id());
    }

    /** A follower that is cut off believes for a while that all is well; its leader knows better. */
    private @Nullable String leadersDoubt(NodeView leader, long id) {
        NodeView.Learner learner = learner(id);
        if (learner == null || !learner.synced()) {
            return "the leader does not have it synchronised";
        }
        return learner.silentMillis() > 2L * leader.settings().tickMillis()
                ? "the leader last heard from it " + Text.duration(Duration.ofMillis(learner.silentMillis())) + " ago"
                : null;
    }

    /** What to do about the members that cannot be asked from here; null if there are none. */
    public @Nullable String outOfReachAdvice() {
        List<Long> ids = nodes.stream()
                .filter(node -> node.contact() == Contact.OUT_OF_REACH)
                .map(NodeReport::id)
                .toList();
        return ids.isEmpty()
                ? null
                : Text.nodes(ids)
                        + " may be serving, but cannot be asked from here. Open a Quorate node's agent to this"
                        + " host (admin.serverAddress, the firewall, and --ca-file with admin.forceHttps), or forward"
                        + " the node's client port and add that address to -s.";
    }

    /** The members that have no {@link #trouble}. */
    public Set<Long> inSync() {
        Set<Long> ids = new TreeSet<>();
        for (NodeReport node : nodes) {
            if (trouble(node) == null) {
                ids.add(node.id());
            }
        }
        return ids;
    }

    /** How many followers look well, though an Apache leader counts fewer. It does not say which. */
    public int unconfirmedFollowers() {
        NodeReport leader = leader();
        Long synced = leader == null ? null : leader.metric("synced_followers");
        long followers = inSync().stream().filter(membership::isVoter).count() - 1;
        return synced == null ? 0 : (int) Math.max(0, followers - synced);
    }

    /** How many more failures the cluster would survive with these nodes stopped; negative if it had no quorum. */
    public int toleranceWithout(Collection<Long> stopped) {
        Set<Long> left = inSync();
        left.removeAll(stopped);
        int tolerance = Tolerance.of(membership, left);
        Membership pending = pending();
        if (pending != null) {
            tolerance = Math.min(tolerance, Tolerance.of(pending, left));
        }
        // While member lists are being changed by restarts, any of them may be the next leader's.
        for (NodeReport node : nodes) {
            Membership own = node.membership();
            if (own != null && !standalone && left.contains(node.id()) && own.version() == membership.version()) {
                tolerance = Math.min(tolerance, Tolerance.of(own, left));
            }
        }
        return tolerance - unconfirmedFollowers();
    }

    public int failureTolerance() {
        return Math.max(0, toleranceWithout(List.of()));
    }

    /** The verdict by the nodes' roles, which a failed commit probe overrules. */
    public Health health() {
        // A node that could not be asked, for want of an address, is given the benefit of the doubt here and only here.
        List<Long> mayServe = nodes.stream()
                .filter(node -> node.serving() || node.address() == null)
                .map(NodeReport::id)
                .toList();
        boolean led = leader() != null
                || (nodes.stream().anyMatch(NodeReport::serving)
                        && nodes.stream().anyMatch(node -> node.address() == null));
        if (commit.outcome() == CommitCheck.Outcome.STALLED) {
            return Health.UNAVAILABLE;
        }
        if (!led || !membership.isQuorum(mayServe)) {
            return mayServeUnseen() ? Health.UNKNOWN : Health.UNAVAILABLE;
        }
        boolean whole = inSync().size() == nodes.size()
                && shutPorts.isEmpty()
                && unconfirmedFollowers() == 0
                && !TreeFindings.of(this).differ();
        return whole && leaders().size() == 1 && commit.outcome() != CommitCheck.Outcome.UNCHECKED
                ? Health.HEALTHY
                : Health.DEGRADED;
    }

    private boolean mayServeUnseen() {
        if (nodes.isEmpty()) {
            return !shutPorts.isEmpty();
        }
        List<NodeReport> unasked = nodes.stream()
                .filter(node -> !node.reachable() && shutPort(node) != null)
                .toList();
        return !unasked.isEmpty()
                && membership.isQuorum(nodes.stream()
                        .filter(node -> node.serving() || node.address() == null || unasked.contains(node))
                        .map(NodeReport::id)
                        .toList());
    }
}
