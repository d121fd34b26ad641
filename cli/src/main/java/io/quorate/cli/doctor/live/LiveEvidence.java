package io.quorate.cli.doctor.live;

import io.quorate.agent.api.Contact;
import io.quorate.agent.api.Deadline;
import io.quorate.agent.api.NodeView;
import io.quorate.agent.api.ShutPort;
import io.quorate.agent.api.probe.ProbeReport;
import io.quorate.cli.cluster.Admissions;
import io.quorate.cli.cluster.Asked;
import io.quorate.cli.cluster.Cluster;
import io.quorate.cli.cluster.ClusterView;
import io.quorate.cli.cluster.CommitCheck;
import io.quorate.cli.cluster.Matrix;
import io.quorate.cli.cluster.NodeReport;
import io.quorate.cli.cluster.StopCheck;
import io.quorate.cli.doctor.evidence.Demand;
import io.quorate.cli.doctor.evidence.Evidence;
import io.quorate.cli.doctor.evidence.Laxity;
import io.quorate.cli.doctor.evidence.NodeEvidence;
import io.quorate.cli.doctor.evidence.Present;
import io.quorate.cli.doctor.evidence.Recorded;
import io.quorate.cli.guards.AdmissionSurvey;
import io.quorate.cli.operation.Stop;
import io.quorate.cli.output.Text;
import io.quorate.cli.runner.LockZnodes;
import io.quorate.membership.Membership;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Asks a running cluster, with or without a quorum. */
public final class LiveEvidence {
    private static final Duration LOCK_PATIENCE = Duration.ofMillis(1500);

    private static final Duration COMMIT_PATIENCE = Duration.ofSeconds(30);

    /** An election and a short sync are over by then. */
    private static final Duration SETTLING = Duration.ofSeconds(3);

    /** Checking its files makes a node replay them, which is too much to ask of a large one that is in trouble. */
    private static final long MAX_CHECKED_BYTES = 64L << 20;

    private static final long MAX_CHECKED_ZNODES = 200_000;
    private static final Duration FILES_PATIENCE = Duration.ofSeconds(10);

    /** Added to the id of a second ensemble's node, if a member has that id too. */
    private static final long NAMESAKE_OFFSET = 1000;

    private LiveEvidence() {}

    /** A node without a recorder cannot tell since when it has not served, so it is given a moment. */
    public static ClusterView look(Cluster cluster) throws InterruptedException {
        ClusterView view = cluster.observeByAnyDoor();
        Deadline deadline = Deadline.after(SETTLING);
        while (view.nodes().stream().anyMatch(node -> node.contact() == Contact.NOT_SERVING && !node.hasAgent())
                && !deadline.passed()) {
            Deadline.after(SETTLING.dividedBy(3)).await();
            view = cluster.observeByAnyDoor();
        }
        return view;
    }

    /** Only a {@code thorough} look probes the ports, tries a commit and lists the clients. */
    public static Evidence gather(Cluster cluster, ClusterView view, Duration back, boolean thorough)
            throws InterruptedException {
        List<String> unseen = new ArrayList<>();
        List<NodeReport> strangers = new ArrayList<>(view.outsiders());
        List<Interview> interviews = new ArrayList<>();
        for (NodeReport member : view.nodes()) {
            NodeReport usurper = usurper(view, member, strangers);
            strangers.remove(usurper);
            NodeReport asked = usurper == null ? member : usurper;
            interviews.add(new Interview(cluster, member.id(), asked, view.shutPort(asked), back, thorough));
        }
        for (NodeReport rival : rivals(view, strangers)) {
            strangers.remove(rival);
            long id = view.find(rival.id()) == null ? rival.id() : rival.id() + NAMESAKE_OFFSET;
            interviews.add(new Interview(cluster, id, rival, view.shutPort(rival), back, thorough));
        }
        Asked<List<StopCheck.Finding>> files = thorough
                ? new Asked<>(
                        "the nodes' files",
                        FILES_PATIENCE,
                        () -> StopCheck.filesOf(
                                cluster,
                                view.nodes().stream()
                                        .filter(LiveEvidence::cheapToCheck)
                                        .toList()))
                : null;
        DemandSurvey survey = thorough ? new DemandSurvey(cluster, view, back) : null;
        boolean someoneOut = view.nodes().stream().anyMatch(node -> !node.serving());
        Asked<Long> planned = thorough && someoneOut && view.health() != ClusterView.Health.UNAVAILABLE
                ? new Asked<>("planned stops", LOCK_PATIENCE, () -> plannedStop(cluster, view))
                : null;
        Asked<CommitCheck> probe = thorough
                ? new Asked<>(
                        "whether the cluster commits",
                        COMMIT_PATIENCE,
                        () -> cluster.probeCommit(view).commit())
                : null;
        Matrix matrix = thorough ? Matrix.measure(cluster, view, ProbeReport.Order.USUAL) : Matrix.NONE;
        List<StopCheck.Finding> checks = files == null ? null : files.await(unseen);
        List<Long> unchecked = view.nodes().stream()
                .filter(node -> checks != null && node.serving())
                .map(NodeReport::id)
                .filter(id -> Objects.requireNonNull(checks).stream()
                        .noneMatch(check -> check.node() == id && check.outcome() != StopCheck.Outcome.NOT_CHECKED))
                .toList();
        if (!unchecked.isEmpty()) {
            unseen.add("whether " + Text.nodes(unchecked)
                    + " would start again from the files on disk: run `quorate inspect verify` on each host");
        }
        List<NodeEvidence> nodes = new ArrayList<>();
        for (Interview interview : interviews) {
            nodes.add(interview.finish(matrix, checks == null ? List.of() : checks, unseen));
        }
        List<Long> unrecorded = view.nodes().stream()
                .filter(node -> node.reachable() && !node.hasAgent())
                .map(NodeReport::id)
                .toList();
        if (!unrecorded.isEmpty()) {
            unseen.add("the past of " + Text.nodes(unrecorded)
                    + " (elections, pauses, lost links, disk space), for want of a"
                    + " flight recorder: copy the server logs, GC logs and zoo.cfg, and use --from");
        }
        if (!unrecorded.isEmpty() && thorough) {
            unseen.add("the certificates and purging of " + Text.nodes(unrecorded)
                    + ", and forceSync without --admin-port");
        }
        if (view.outOfReachAdvice() != null) {
            unseen.add(view.outOfReachAdvice());
        }
        unseen.addAll(matrix.unseen());
        List<ShutPort> shutPorts = new ArrayList<>(view.shutPorts());
        for (NodeReport stranger : strangers) {
            if (stranger.contact() == Contact.NOT_SERVING
                    && stranger.view() == null
                    && view.leader() != null
                    && view.nodes().stream().allMatch(node -> node.address() != null)) {
                shutPorts.add(new ShutPort(null, String.valueOf(stranger.address()), ShutPort.Reason.LEFT_OUT, ""));
            }
            unseen.add("which member, if any, is at " + stranger.address()
                    + (stranger.problem() == null ? "" : ": " + stranger.problem()));
        }
        Long stopped = planned == null ? null : planned.await(new ArrayList<>());
        CommitCheck commit =
                Objects.requireNonNullElse(probe == null ? null : probe.await(unseen), CommitCheck.NOT_TRIED);
        if (commit.outcome() == CommitCheck.Outcome.UNCHECKED) {
            unseen.add("whether the cluster commits: " + commit.detail());
        }
        List<Demand> demands = survey == null ? List.of() : survey.finish(unseen);
        Admissions admissions = thorough ? AdmissionSurvey.of(cluster, view) : Admissions.of(view);
        unseen.addAll(admissions.unchecked());
        long now = System.currentTimeMillis();
        return new Evidence(
                true,
                now - back.toMillis(),
                now,
                Recorded.withLastWords(nodes),
                matrix.links(),
                stopped,
                unseen,
                commit.outcome() == CommitCheck.Outcome.STALLED,
                shutPorts,
                demands,
                admissions.lax().stream()
                        .map(lax -> new Laxity(lax.node(), lax.summary()))
                        .toList());
    }

    private static boolean cheapToCheck(NodeReport node) {
        Long bytes = node.metric("approximate_data_size");
        Long znodes = node.metric(Present.ZNODES);
        return node.serving()
                && bytes != null
                && bytes <= MAX_CHECKED_BYTES
                && znodes != null
                && znodes <= MAX_CHECKED_ZNODES;
    }

    /** Servers outside the members that may be a second ensemble, or what is left of the first. Joiners are neither. */
    private static List<NodeReport> rivals(ClusterView view, List<NodeReport> strangers) {
        return strangers.stream()
                .filter(node -> node.reachable()
                        && node.id() != NodeReport.UNIDENTIFIED
                        && !view.nodes().isEmpty())
                .filter(node ->
                        (node.serving() && view.leaders().size() > 1) || (!node.serving() && leftOut(view, node)))
                .sorted(Comparator.comparingLong(NodeReport::id))
                .toList();
    }

    /** It takes itself for a voter beside some of the members, and has a history that their leader may lack. */
    private static boolean leftOut(ClusterView view, NodeReport node) {
        NodeView own = node.view();
        Membership listed = node.membership();
        NodeReport leader = view.leader();
        if (own == null
                || listed == null
                || leader == null
                || !listed.isVoter(node.id())
                || listed.voters().stream().noneMatch(id -> view.find(id) != null)) {
            return false;
        }
        String theirs = leader.view() == null ? null : leader.view().cluster();
        if (own.cluster() != null && theirs != null) {
            return !own.cluster().equals(theirs);
        }
        return Interview.lastZxid(node) > Interview.lastZxid(leader);
    }

    /** The node that a rolling operation has noted as being stopped, while it is not yet overdue. */
    private static @Nullable Long plannedStop(Cluster cluster, ClusterView view)
            throws IOException, InterruptedException {
        try (LockZnodes lock = new LockZnodes(cluster, () -> view)) {
            Stop stop = lock.read().stop();
            return stop != null && stop.dueMillis() > System.currentTimeMillis() ? Long.valueOf(stop.node()) : null;
        }
    }

    /** A server that runs in a member's place, but under another id or alone. */
    private static @Nullable NodeReport usurper(ClusterView view, NodeReport member, List<NodeReport> strangers) {
        List<NodeReport> candidates = strangers.stream()
                .filter(stranger -> stranger.reachable() && stranger.id() != NodeReport.UNIDENTIFIED)
                .toList();
        if (member.reachable() || candidates.isEmpty()) {
            return null;
        }
        var line = view.membership().member(member.id());
        for (NodeReport stranger : candidates) {
            var address = stranger.address();
            if (address != null
                    && line != null
                    && line.client() != null
                    && line.client().port() == address.port()
                    && (address.host().equals(line.host())
                            || address.host().equals(line.client().host()))) {
                return stranger;
            }
        }
        boolean onlyVacancy = member.address() == null
                && view.nodes().stream().filter(node -> !node.reachable()).count() == 1;
        NodeReport first = candidates.get(0);
        boolean misplaced = view.find(first.id()) != null
                || (first.membership() != null && first.membership().members().isEmpty());
        return onlyVacancy && candidates.size() == 1 && misplaced ? first : null;
    }
}
