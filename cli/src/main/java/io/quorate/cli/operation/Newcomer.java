package io.quorate.cli.operation;

import io.quorate.agent.api.NodeView;
import io.quorate.cli.cluster.Admissions;
import io.quorate.cli.cluster.ClusterView;
import io.quorate.cli.cluster.NodeReport;
import io.quorate.cli.operation.OperationState.Step;
import io.quorate.cli.output.CliException;
import io.quorate.cli.output.Text;
import io.quorate.membership.Member;
import io.quorate.wire.Zxid;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** A node that is to become a member or gain a vote, and must first be seen to learn from this cluster's leader. */
final class Newcomer {
    private final Member member;

    Newcomer(Member member) {
        this.member = member;
    }

    /** Refuses one that is dead, or makes no progress for the run's timeout. */
    Step next(OperationState state, Attempt.Admitting at, Reply.Found found, long nowMillis) {
        ClusterView view = found.earlier();
        NodeReport node = found.node();
        refuseLax(view);
        String lacking = lacking(view, node);
        if (lacking == null) {
            Set<Long> arrived = new TreeSet<>(at.arrived());
            arrived.add(member.id());
            return state.at(new Attempt.Admitting(nowMillis, at.description(), at.tries(), arrived, 0))
                    .await(Action.Wait.Cause.PROGRESS, "the leader");
        }
        NodeView.Learner learner = view.learner(member.id());
        if (learner != null && learner.syncProgress() > at.furthest()) {
            return state.at(new Attempt.Admitting(
                            nowMillis, at.description(), at.tries(), at.arrived(), learner.syncProgress()))
                    .await(Action.Wait.Cause.PROGRESS, catchingUp(learner.syncProgress()));
        }
        // A node that was started a moment ago is given a little time to open its port.
        Operation operation = state.operation();
        if (nowMillis - at.sinceMillis() < (node.down() ? operation.patienceMillis() : operation.timeoutMillis())) {
            return state.await(Action.Wait.Cause.PROGRESS, catchingUp(at.furthest()));
        }
        if (node.reachable() && !node.serving() && view.find(member.id()) == null) {
            throw shutOut(lacking);
        }
        throw unfit(node.reachable() ? "has not caught up: " + lacking : "is unreachable: " + lacking);
    }

    private void refuseLax(ClusterView view) {
        for (Admissions.Lax lax : Admissions.of(view).lax()) {
            if (lax.node() == member.id() && view.find(member.id()) == null) {
                throw CliException.refused(lax.summary())
                        .advise("Stop it, and give it the members' settings: quorate init --join " + member.host());
            }
        }
    }

    private String catchingUp(double progress) {
        return "node " + member.id() + " to catch up (" + Math.round(100 * progress) + "%)";
    }

    private @Nullable String lacking(ClusterView view, NodeReport node) {
        if (node.reachable()) {
            checkIdentity(view, node);
        }
        if (view.find(member.id()) != null) {
            return view.trouble(node);
        }
        if (!node.serving()) {
            return String.valueOf(node.problem());
        }
        Long lag = view.lag(node);
        if (lag == null) {
            return "the cluster has no leader";
        }
        return lag > 0 ? Text.count(lag, "transaction") + " behind" : foreign(view, node);
    }

    private void checkIdentity(ClusterView view, NodeReport node) {
        if (view.find(member.id()) == null
                && view.nodes().stream().anyMatch(other -> Objects.equals(node.address(), other.address()))) {
            throw unfit("would share its client port with a member");
        }
        if (node.state() == NodeReport.State.LEADING && view.find(member.id()) == null) {
            throw unfit("leads a cluster of its own");
        }
        if (node.id() != NodeReport.UNIDENTIFIED && node.id() != member.id()) {
            throw unfit("is not there: the server at that address is node " + node.id());
        }
        Member own = node.membership() == null ? null : node.membership().member(member.id());
        if (own != null && !ports(own).equals(ports(member))) {
            throw unfit("has other ports in its zoo.cfg: " + own.spec());
        }
    }

    private static List<Integer> ports(Member member) {
        return List.of(member.quorum().get(0).port(), member.election().get(0).port());
    }

    /** Whether the cluster shows that a node which had caught up has dropped out again. */
    boolean hasLeft(ClusterView view) {
        NodeReport listed = view.find(member.id());
        return listed == null ? isDisowned(view) : view.trouble(listed) != null;
    }

    private boolean isDisowned(ClusterView view) {
        NodeView.Learner learner = view.learner(member.id());
        boolean allTell = view.nodes().stream().allMatch(other -> !other.serving() || other.view() != null);
        return learner == null ? allTell : !learner.synced();
    }

    /** Why a serving node may be some other cluster's. */
    private @Nullable String foreign(ClusterView view, NodeReport node) {
        NodeReport leader = Objects.requireNonNull(view.leader());
        if (isDisowned(view)) {
            return "the leader does not have it synchronised";
        }
        if (node.zxid() != null && leader.zxid() != null && Zxid.epoch(node.zxid()) > Zxid.epoch(leader.zxid())) {
            return "its history is not this cluster's";
        }
        Member leaderThere =
                node.membership() == null ? null : node.membership().member(leader.id());
        Member leaderHere = view.membership().member(leader.id());
        return leaderThere != null && leaderHere != null && !ports(leaderThere).equals(ports(leaderHere))
                ? "its members are not this cluster's"
                : null;
    }

    private CliException unfit(String reason) {
        return refusal(reason).advise(howToStart());
    }

    /** Apache and Quorate both admit a Kerberos principal only from the host of a member. */
    private CliException shutOut(String lacking) {
        return refusal("has not caught up: " + lacking)
                .advise(howToStart()
                        + "\nUnder quorum Kerberos a new host is turned away until it is listed. Run this, then the"
                        + " same command again:\nquorate observer add --no-wait '" + observerLine() + "'");
    }

    private CliException refusal(String reason) {
        Object place = member.client() == null ? member.host() : member.client().on(member.host());
        return CliException.refused("node " + member.id() + " at " + place + " " + reason);
    }

    private String howToStart() {
        return "Start it with the files from 'quorate init --join " + member.host()
                + "', or with its own myid and a zoo.cfg that lists the members and itself as an observer:\nserver."
                + observerLine() + (member.client() == null ? "\nIf it runs, add its client address to -s." : "");
    }

    private String observerLine() {
        return member.id() + "=" + member.withObserver(true).spec();
    }
}
