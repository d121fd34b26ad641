package io.quorate.cli.operation;

import static java.util.Objects.requireNonNull;

import io.quorate.agent.api.ReconfigureOrder;
import io.quorate.cli.cluster.ClusterView;
import io.quorate.cli.cluster.NodeReport;
import io.quorate.cli.operation.OperationState.Step;
import io.quorate.cli.output.CliException;
import io.quorate.cli.output.Text;
import io.quorate.membership.Member;
import io.quorate.membership.Membership;
import io.quorate.wire.ErrorCode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** One {@link Change}: its newcomers catch up, the leader commits it, and the cluster settles on it. */
public final class Reconfigurations {
    private static final int MAX_TRIES = 5;

    private Reconfigurations() {}

    /** What is done already is left out, so that running the command again goes on with it. */
    public static OperationState start(String id, ClusterView view, List<Change> changes, Duration timeout) {
        List<Task> tasks = new ArrayList<>();
        Set<Long> mends = new TreeSet<>();
        Membership members = view.membership();
        for (Change change : changes) {
            if (!change.doneIn(members)) {
                tasks.add(new Task.Reconfigure(change));
                mends.addAll(change.leaving());
                change.joining().stream().filter(Member::observer).forEach(member -> mends.add(member.id()));
                members = change.applyTo(members);
            }
        }
        return OperationState.start(Operation.withoutStops(id, "change of members", timeout, mends), tasks);
    }

    /** Refuses a cluster whose members cannot be changed at all. Returns its leader. */
    public static NodeReport checkPossible(ClusterView view) {
        if (view.standalone()) {
            throw CliException.usage("a standalone server cannot take members")
                    .advise("Give it a server line, standaloneEnabled=false and reconfigEnabled=true, and restart it.");
        }
        NodeReport leader = view.leader();
        if (leader == null
                || view.health() == ClusterView.Health.UNAVAILABLE
                || view.leaders().size() > 1) {
            throw Gate.noSingleLeader(view);
        }
        if (view.membership().hierarchy() != null) {
            throw CliException.usage("the cluster has groups or weights, which these commands would drop")
                    .advise("Use reconfig -members in zkCli.");
        }
        // With reconfig on, the first leader gives the members a version.
        boolean off = view.nodes().stream()
                .anyMatch(node -> node.view() != null && !node.view().settings().reconfigEnabled());
        if (off || (leader.view() == null && view.membership().version() == 0)) {
            throw disabled();
        }
        return leader;
    }

    private static CliException disabled() {
        return CliException.usage("reconfiguration is turned off")
                .advise("Add reconfigEnabled=true to zoo.cfg on every node, then: quorate restart --rolling");
    }

    static Step begin(OperationState state, Change change, ClusterView view, long nowMillis) {
        Attempt.Admitting at = new Attempt.Admitting(nowMillis, change.describe(view.membership()), 1, Set.of(), 0);
        return admit(state.at(at), change, at, new Observation(Reply.NONE, view), nowMillis);
    }

    static Step next(OperationState state, Change change, Observation seen, long nowMillis) {
        return state.attempt() instanceof Attempt.Admitting at
                ? admit(state, change, at, seen, nowMillis)
                : settle(state, change, (Attempt.Submitted) requireNonNull(state.attempt()), seen, nowMillis);
    }

    private static Step admit(
            OperationState state, Change change, Attempt.Admitting at, Observation seen, long nowMillis) {
        ClusterView view = seen.view();
        if (view.leader() == null || view.health() == ClusterView.Health.UNAVAILABLE || view.pending() != null) {
            String missing = view.pending() == null ? "there is no quorum" : "another change of members is pending";
            return state.awaitProgress(at.sinceMillis(), nowMillis, "a leader", missing);
        }
        Set<Long> live = view.inSync();
        live.addAll(at.arrived());
        if (change.doneIn(view.membership())) {
            return state.at(new Attempt.Submitted(nowMillis, at.description(), at.tries(), live))
                    .await(Action.Wait.Cause.PROGRESS, "the new members");
        }
        for (Member member : change.newcomers(view.membership())) {
            if (!at.arrived().contains(member.id())) {
                return seen.reply() instanceof Reply.Found found
                        ? new Newcomer(member).next(state, at, found, nowMillis)
                        : state.then(new Action.Ask(member));
            }
        }
        // Catching up can take long, so the lock and the quorums are looked at afresh.
        if (!(seen.reply() instanceof Reply.Locked locked)) {
            return state.then(new Action.Lock());
        }
        Set<Long> counted = new TreeSet<>(live);
        for (Member member : change.newcomers(view.membership())) {
            if (new Newcomer(member).hasLeft(view)) {
                counted.remove(member.id());
            }
        }
        if (locked.stop() != null) {
            if (!state.operation().mends().contains(locked.stop().node())) {
                return state.at(new Attempt.Starting(nowMillis)).then(new Action.Lock());
            }
            counted.remove(locked.stop().node());
        }
        try {
            change.check(view.membership(), counted, view.unconfirmedFollowers());
        } catch (CliException refusal) {
            return state.awaitGate(at.sinceMillis(), nowMillis, refusal);
        }
        return state.at(new Attempt.Submitted(nowMillis, at.description(), at.tries(), counted))
                .then(new Action.Reconfigure(
                        requireNonNull(view.leader()).id(),
                        change.order(view.membership()),
                        locked.askedMillis() + Action.FRESH_MILLIS));
    }

    static boolean mayHaveCommitted(ReconfigureOrder.Result result) {
        return result.error() == null || result.error().equals(ErrorCode.OK.name());
    }

    private static Step settle(
            OperationState state, Change change, Attempt.Submitted at, Observation seen, long nowMillis) {
        ClusterView view = seen.view();
        if (seen.reply() instanceof Reply.Reconfigured answer) {
            String setback = setback(answer.result());
            if (setback == null) {
                return state.at(new Attempt.Submitted(nowMillis, at.description(), at.tries(), at.live()))
                        .await(Action.Wait.Cause.PROGRESS, "the new members");
            }
            if (at.tries() == MAX_TRIES && !change.doneIn(view.membership())) {
                throw CliException.failed("could not " + at.description() + ": " + setback)
                        .advise("The members are the old ones or the new. The command can be run again.");
            }
            return state.at(new Attempt.Admitting(
                            nowMillis, at.description(), Math.min(MAX_TRIES, at.tries() + 1), Set.of(), 0))
                    .then(new Action.Say("looking again, since " + setback));
        }
        String missing = unsettled(change, view, at.live());
        return missing == null
                ? state.finish(
                        at.description() + ": the voters are "
                                + Text.list(view.membership().voters()),
                        nowMillis)
                : state.awaitProgress(at.sinceMillis(), nowMillis, "the new members", missing);
    }

    /** Null once the change is committed, or else why it is worth another try. */
    private static @Nullable String setback(ReconfigureOrder.Result result) {
        String error = result.error();
        if (error == null) {
            return result.detail();
        }
        String detail = result.detail().isEmpty() ? "" : " (" + result.detail() + ")";
        return switch (error) {
            case "OK" -> null;
            case "BAD_VERSION", "RECONFIG_IN_PROGRESS" -> "the members were being changed";
            case "RECONFIG_DISABLED" -> throw disabled();
            case "NO_AUTH" ->
                throw CliException.usage("the leader lets only the super user change the members")
                        .advise("Give --digest-file with the USER:PASSWORD of DigestAuthenticationProvider.superDigest,"
                                + " or --jaas-file.");
            case "NEW_CONFIG_NO_QUORUM" ->
                throw CliException.refused("the leader's followers are not a quorum of the new voters" + detail)
                        .advise("Apache does not count observers for this. Add the voters one at a time.");
            case "BAD_ARGUMENTS" ->
                throw CliException.refused("the leader rejected the new members" + detail)
                        .advise("Fewer than two voters need standaloneEnabled=false, and no address may be shared.");
            default -> throw CliException.failed("the leader answered " + error + detail);
        };
    }

    private static @Nullable String unsettled(Change change, ClusterView view, Set<Long> live) {
        Membership membership = view.membership();
        if (view.health() == ClusterView.Health.UNAVAILABLE) {
            return "there is no quorum";
        }
        if (!change.doneIn(membership) || view.pending() != null) {
            return "the change is not in force yet";
        }
        for (NodeReport node : view.nodes()) {
            boolean changed = change.joining().stream().anyMatch(member -> member.id() == node.id());
            // Another node that has died meanwhile is no fault of the change.
            if (!live.contains(node.id()) || (!changed && !node.reachable())) {
                continue;
            }
            if (view.trouble(node) != null) {
                return "node " + node.id() + ": " + view.trouble(node);
            }
            if (!membership.isVoter(node.id()) && node.state() != NodeReport.State.OBSERVING) {
                return "node " + node.id() + " is still " + Text.word(node.state());
            }
        }
        return null;
    }
}
