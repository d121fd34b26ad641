package io.quorate.cli.member;

import io.quorate.agent.api.Barrier;
import io.quorate.cli.Command;
import io.quorate.cli.Invocation;
import io.quorate.cli.cluster.Admissions;
import io.quorate.cli.cluster.AgentClient;
import io.quorate.cli.cluster.Cluster;
import io.quorate.cli.cluster.ClusterView;
import io.quorate.cli.cluster.NodeReport;
import io.quorate.cli.context.Setting;
import io.quorate.cli.context.Target;
import io.quorate.cli.operation.Change;
import io.quorate.cli.operation.Forecast;
import io.quorate.cli.operation.OperationState;
import io.quorate.cli.operation.Outcome;
import io.quorate.cli.operation.Plan;
import io.quorate.cli.operation.Reconfigurations;
import io.quorate.cli.ops.Status;
import io.quorate.cli.output.CliException;
import io.quorate.cli.output.Page;
import io.quorate.cli.output.Result;
import io.quorate.cli.output.Text;
import io.quorate.cli.runner.Engine;
import io.quorate.cli.runner.Helpers;
import io.quorate.membership.Member;
import io.quorate.membership.Membership;
import java.io.IOException;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import picocli.CommandLine.Option;

/** What all commands that change the members share. Each only says which changes it wants, in order. */
public abstract class ChangeCommand implements Command.Changing {
    @Option(
            names = "--timeout",
            paramLabel = "TIME",
            description = "How long a node may take to catch up, without progress (default 90s).")
    private Duration timeout = Duration.ofSeconds(90);

    private record Changed(Outcome outcome, String connectString) implements Result {
        @Override
        public void print(Page page) {
            outcome.print(page);
            page.line("Connect string: ", connectString);
        }

        @Override
        public Object json() {
            return outcome;
        }
    }

    abstract List<Change> changes(ClusterView view);

    /** The changes, unless a line would open a plaintext port into a cluster that has none, or has lost its port. */
    final List<Change> checkedChanges(ClusterView view, boolean overTls) {
        List<Change> changes = changes(view);
        Collection<Member> present = view.membership().members().values();
        Admissions admissions = Admissions.of(view);
        boolean tlsOnly = overTls
                && present.stream()
                        .allMatch(member -> member.client() == null
                                && admissions
                                        .barriers()
                                        .getOrDefault(member.id(), Map.of())
                                        .getOrDefault(Barrier.TLS, true));
        for (Change change : changes) {
            for (Member member : change.joining()) {
                String line = member.id() + "=" + member.spec().split(";", 2)[0].replace(":participant", "");
                if (member.client() == null && !overTls && present.stream().allMatch(other -> other.client() != null)) {
                    throw CliException.usage("node " + member.id() + "'s server line needs a client port")
                            .advise("Quote the argument, and end it with the port: '" + line + ";2181'");
                }
                if (member.client() != null && tlsOnly) {
                    throw CliException.refused("the port after ';' would be a plaintext one on node " + member.id()
                                    + ", and the members have none. Nothing was changed.")
                            .advise("Leave it out, as the TLS port is in the node's zoo.cfg: '" + line + "'");
                }
            }
        }
        return changes;
    }

    @Override
    public final Result run(Invocation invocation) throws IOException, InterruptedException {
        Engine engine = new Engine(invocation, "member");
        Cluster cluster = engine.cluster();
        List<Change> changes = checkedChanges(engine.view(), cluster.target().tls());
        OperationState state = Reconfigurations.start(Engine.newId(), engine.view(), changes, timeout);
        Result result = engine.carryOut(state, plan(engine, state), Helpers.NONE);
        if (!(result instanceof Outcome outcome)) {
            return result;
        }
        String connectString = outcome.connectString() + cluster.target().chroot();
        if (!outcome.steps().isEmpty()) {
            updateContext(invocation, connectString);
        }
        return new Changed(outcome, connectString);
    }

    /** The plan for these changes of members, once it is known that they can be made. */
    public static Plan plan(Engine engine, OperationState state) throws IOException, InterruptedException {
        Cluster cluster = engine.cluster();
        NodeReport leader = requireAuthority(cluster, engine.view());
        Forecast forecast = engine.forecast(state);
        Plan plan = describe(engine.plan(state, forecast), engine.view(), forecast.after());
        if (!state.todo().isEmpty() && forecast.after().membership().voters().size() < 2) {
            checkSingleVoter(cluster, leader, plan);
        }
        return plan;
    }

    /** Returns the leader, once it is known that it can change the members, and takes this command's orders. */
    static NodeReport requireAuthority(Cluster cluster, ClusterView view) throws IOException {
        NodeReport leader = Reconfigurations.checkPossible(view);
        AgentClient agent = cluster.agent(leader);
        if (agent != null) {
            agent.requireToken();
        }
        return leader;
    }

    private static void checkSingleVoter(Cluster cluster, NodeReport leader, Plan plan)
            throws IOException, InterruptedException {
        if (!leader.hasAgent()) {
            plan.warn("a single voter needs standaloneEnabled=false, which the leader does not tell. Without it, the"
                    + " leader rejects the change whole");
        } else if (!"false"
                .equalsIgnoreCase(cluster.node(leader)
                        .settings()
                        .getOrDefault("standaloneEnabled", "")
                        .strip())) {
            throw CliException.refused("a single voter needs standaloneEnabled=false, which node " + leader.id()
                            + " does not have")
                    .advise("Add it to zoo.cfg on every node, then: quorate restart --rolling");
        }
    }

    static Plan describe(Plan plan, ClusterView view, ClusterView predicted) {
        Membership members = predicted.membership();
        int after = predicted.failureTolerance();
        plan.fact("voters", members.voters())
                .fact("failureToleranceBefore", view.failureTolerance())
                .fact("failureToleranceAfter", after)
                .note("Voters: " + Text.list(view.membership().voters()) + " -> " + Text.list(members.voters()))
                .note("Failure tolerance: " + view.failureTolerance() + " -> " + after);
        if (after == 0 && view.failureTolerance() > 0) {
            plan.warn("the next failure of a voter would stop the cluster");
        }
        String even = Status.evenVoters(members);
        return even == null ? plan : plan.warn(even);
    }

    /** A saved context must not go on naming only nodes that have left. */
    private static void updateContext(Invocation invocation, String connectString) throws IOException {
        String name = invocation.target().context();
        if (name != null && !invocation.options().settings().containsKey(Setting.SERVER)) {
            Target saved = invocation.contexts().load(name);
            invocation
                    .contexts()
                    .save(
                            name,
                            saved.with(Map.of(Setting.SERVER, connectString)).settings());
        }
    }

    /** Adding never moves a member or takes its vote by accident. */
    static Change adding(ClusterView view, Member member) {
        Member present = view.membership().member(member.id());
        if (present != null && !present.withObserver(member.observer()).equals(member)) {
            throw CliException.usage("node " + member.id() + " is already a member, as " + present.spec())
                    .advise("Choose another id, or change its line with: quorate member set");
        }
        if (present != null && member.observer() && !present.observer()) {
            throw CliException.usage("node " + member.id() + " is a voter")
                    .advise("To make it an observer: quorate member demote " + member.id());
        }
        return Change.put(member);
    }

    static Change changingRole(ClusterView view, long id, boolean observer) {
        Member member = view.membership().member(view.node(id).id());
        return Change.put(Objects.requireNonNull(member).withObserver(observer));
    }
}
