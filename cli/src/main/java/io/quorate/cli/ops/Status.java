package io.quorate.cli.ops;

import io.quorate.agent.api.NodeView;
import io.quorate.agent.api.ShutPort;
import io.quorate.cli.cluster.Admissions;
import io.quorate.cli.cluster.ClusterView;
import io.quorate.cli.cluster.CommitCheck;
import io.quorate.cli.cluster.NodeReport;
import io.quorate.cli.cluster.PasswordOutlook;
import io.quorate.cli.cluster.TakeOverOutlook;
import io.quorate.cli.cluster.TreeFindings;
import io.quorate.cli.cluster.TreeRoom;
import io.quorate.cli.output.ExitCode;
import io.quorate.cli.output.Page;
import io.quorate.cli.output.Result;
import io.quorate.cli.output.Style;
import io.quorate.cli.output.Text;
import io.quorate.membership.Membership;
import io.quorate.wire.Zxid;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Every node's own view, and the verdict.
 *
 * @param nodes the members
 * @param learners the nodes that have the data and are no members, such as joiners and removed nodes that still run
 * @param critical the nodes that admit clients more freely than their peers
 */
public record Status(
        ClusterView.Health health,
        @Nullable Long leader,
        int failureTolerance,
        List<Row> nodes,
        List<Row> learners,
        List<String> critical,
        List<String> warnings,
        TreeFindings trees,
        CommitCheck commit,
        @Nullable TakeOverOutlook takeOver,
        @Nullable TreeRoom memory,
        NodeView.@Nullable Passwords passwords)
        implements Result {

    /**
     * One node.
     *
     * @param id null where not even the members could be learnt
     * @param leader whom this node takes for the leader, if it says
     * @param problem why it cannot be counted on
     */
    public record Row(
            @Nullable Long id,
            @Nullable String address,
            @Nullable String role,
            @Nullable String zxid,
            NodeReport.State state,
            NodeReport.@Nullable Implementation implementation,
            @Nullable String version,
            @Nullable Long leader,
            @Nullable Long lag,
            @Nullable Long connections,
            @Nullable String problem) {}

    public static Status of(ClusterView view) {
        return of(view, Admissions.of(view));
    }

    static Status of(ClusterView view, Admissions admissions) {
        List<Row> rows = new ArrayList<>();
        for (NodeReport node : view.nodes().isEmpty() ? view.outsiders() : view.nodes()) {
            rows.add(row(view, node));
        }
        NodeReport leader = view.leader();
        TreeRoom memory = TreeRoom.of(view);
        // Clients' writes fail on a full tree, but operations go on, since a rolling restart is the cure.
        boolean full = memory != null && memory.state() == TreeRoom.State.FULL;
        List<String> critical =
                admissions.lax().stream().map(Admissions.Lax::summary).toList();
        List<String> warnings = warnings(view, memory);
        admissions.unchecked().forEach(doubt -> warnings.add("it could not be checked " + doubt));
        return new Status(
                (full || !critical.isEmpty()) && view.health() == ClusterView.Health.HEALTHY
                        ? ClusterView.Health.DEGRADED
                        : view.health(),
                leader == null ? null : leader.id(),
                view.failureTolerance(),
                rows,
                learners(view),
                critical,
                warnings,
                TreeFindings.of(view),
                view.commit(),
                TakeOverOutlook.of(view),
                memory,
                PasswordOutlook.of(view));
    }

    /** A leader names its learners if it runs Quorate. Otherwise only those whose addresses were given are found. */
    private static List<Row> learners(ClusterView view) {
        Map<Long, Row> rows = new TreeMap<>();
        view.guests().forEach(guest -> rows.put(guest.id(), row(view, guest)));
        for (NodeView.Learner learner : view.learners()) {
            if (view.find(learner.id()) == null) {
                rows.putIfAbsent(learner.id(), row(learner));
            }
        }
        return List.copyOf(rows.values());
    }

    private static Row row(NodeView.Learner learner) {
        NodeView.Peer ports = learner.ports();
        String client = ports == null ? null : ports.client() != null ? ports.client() : ports.secureClient();
        return new Row(
                learner.id(),
                client == null ? learner.address() : client,
                null,
                learner.ackedZxid(),
                !learner.synced()
                        ? NodeReport.State.LOOKING
                        : learner.observer() ? NodeReport.State.OBSERVING : NodeReport.State.FOLLOWING,
                learner.quorate() ? NodeReport.Implementation.QUORATE : NodeReport.Implementation.APACHE,
                null,
                null,
                learner.lag(),
                null,
                learner.synced() ? null : "catching up (" + Math.round(100 * learner.syncProgress()) + "%)");
    }

    /** An Apache leader only counts its learners. */
    private static long unnamedLearners(ClusterView view) {
        NodeReport leader = view.leader();
        Long counted = leader == null || leader.view() != null ? null : leader.metric("learners");
        long members = view.nodes().stream().filter(node -> !node.down()).count() - 1;
        return counted == null ? 0 : counted - members - learners(view).size();
    }

    private static Row row(ClusterView view, NodeReport node) {
        boolean member = view.membership().member(node.id()) != null;
        NodeView.Learner learner = view.learner(node.id());
        Long lag = view.lag(node);
        return new Row(
                node.id() == NodeReport.UNIDENTIFIED ? null : node.id(),
                node.address() == null ? null : node.address().toString(),
                !member ? null : view.membership().isVoter(node.id()) ? "voter" : "observer",
                node.zxid() == null ? null : Zxid.hex(node.zxid()),
                node.state(),
                node.implementation(),
                node.version(),
                node.view() == null ? null : node.view().leader(),
                learner == null || lag == null ? lag : Long.valueOf(Math.max(lag, learner.lag())),
                node.metric("num_alive_connections"),
                member || node.problem() == null ? view.trouble(node) : node.problem());
    }

    private static List<String> warnings(ClusterView view, @Nullable TreeRoom memory) {
        List<String> warnings = new ArrayList<>();
        if (memory != null && memory.warning() != null) {
            warnings.add(memory.warning());
        }
        if (view.leaders().size() > 1) {
            List<String> addresses = view.leaders().stream()
                    .map(node -> String.valueOf(node.address()))
                    .toList();
            warnings.add("two leaders: " + Text.list(addresses) + " each claim to lead");
        }
        if (view.commit().outcome() == CommitCheck.Outcome.UNCHECKED) {
            warnings.add("whether the cluster commits could not be checked: "
                    + view.commit().detail());
        }
        for (ShutPort.Reason reason :
                view.shutPorts().stream().map(ShutPort::reason).distinct().toList()) {
            List<String> addresses = view.shutPorts().stream()
                    .filter(port -> port.reason() == reason)
                    .map(ShutPort::address)
                    .toList();
            warnings.add("the client port at " + Text.list(addresses) + " cannot be used: " + reason.words() + ". "
                    + reason.advice());
        }
        if (view.outOfReachAdvice() != null) {
            warnings.add(view.outOfReachAdvice());
        }
        String even = evenVoters(view.membership());
        if (even != null) {
            warnings.add(even);
        }
        if (view.unconfirmedFollowers() > 0) {
            warnings.add("the leader has lost " + Text.count(view.unconfirmedFollowers(), "follower") + " shown here");
        }
        if (unnamedLearners(view) > 0) {
            warnings.add(
                    "the leader has " + Text.count(unnamedLearners(view), "learner") + " beyond its members, and Apache"
                            + " does not name them. Its log does. Add their addresses to -s to see them here");
        }
        Set<String> declined = new TreeSet<>();
        for (NodeReport node : view.nodes()) {
            declined.addAll(node.notWhitelisted());
            Membership own = node.membership();
            if (own != null
                    && !view.standalone()
                    && !own.voters().equals(view.membership().voters())) {
                warnings.add("node " + node.id() + " takes the voters to be " + Text.list(own.voters()));
            }
            if (node.doubtsDigest()) {
                warnings.add("the tree of node " + node.id()
                        + " has not matched its leader's digest. See: quorate consistency");
            }
            if (node.problem() != null && view.trouble(node) == null) {
                warnings.add("node " + node.id() + ": " + node.problem());
            }
        }
        for (NodeReport outsider : view.nodes().isEmpty() ? List.<NodeReport>of() : view.outsiders()) {
            warnings.add(outsider.address() + " is not known as a member: "
                    + (outsider.problem() == null ? Text.word(outsider.state()) : outsider.problem()));
        }
        if (!declined.isEmpty()) {
            warnings.add("not whitelisted: " + Text.list(declined) + ". For a fuller view, add to zoo.cfg: "
                    + "4lw.commands.whitelist=srvr,mntr,conf");
        }
        return warnings;
    }

    /** The warning for an even number of voters, if that is what there is. */
    public static @Nullable String evenVoters(Membership membership) {
        int voters = membership.voters().size();
        return voters > 0 && voters % 2 == 0 && membership.hierarchy() == null
                ? "an even number of voters: " + voters + " survive no more failures than " + (voters - 1) + " would"
                : null;
    }

    @Override
    public void print(Page page) {
        Page.Table table = page.table("ID", "ADDRESS", "ROLE", "STATE", "ZXID", "LAG", "CLIENTS", "SERVER", "");
        for (Row row : Stream.concat(nodes.stream(), learners.stream()).toList()) {
            Style style = row.problem() == null ? Style.GOOD : row.zxid() == null ? Style.BAD : Style.WARN;
            String version = row.version() == null ? "" : " " + row.version();
            table.row(
                    row.id(),
                    row.address(),
                    learners.contains(row) ? "no member" : row.role(),
                    style.of(Text.word(row.state())),
                    row.zxid(),
                    row.lag(),
                    row.connections(),
                    row.implementation() == null ? null : Text.word(row.implementation()) + version,
                    row.problem() == null ? "" : row.problem());
        }
        table.end().line();
        page.line(health.styled(), verdict());
        for (String finding : critical) {
            page.line(Style.BAD.of("critical: "), finding, ". See: quorate doctor");
        }
        if (takeOver != null) {
            page.line(takeOver.describe());
        }
        if (memory != null) {
            page.line(memory.describe());
        }
        if (passwords != null) {
            page.line(PasswordOutlook.describe(passwords));
        }
        trees.print(page);
        for (String warning : warnings) {
            page.line(Style.WARN.of("warning: "), warning);
        }
    }

    private String verdict() {
        if (commit.outcome() == CommitCheck.Outcome.STALLED) {
            return ": there is a leader, but " + commit.detail() + ". See: quorate doctor";
        }
        if (health == ClusterView.Health.UNKNOWN) {
            return ": too few nodes could be asked to tell whether there is a quorum. See: quorate doctor";
        }
        if (health == ClusterView.Health.UNAVAILABLE) {
            return ": no quorum was found. See: quorate doctor";
        }
        if (leader == null) {
            return ": it serves, but its leader was not found";
        }
        return ": node " + leader + " leads, and the cluster survives "
                + (failureTolerance == 0 ? "no further failure" : Text.count(failureTolerance, "more failure"));
    }

    @Override
    public ExitCode exitCode() {
        return health == ClusterView.Health.HEALTHY ? ExitCode.OK : ExitCode.FAILED;
    }
}
