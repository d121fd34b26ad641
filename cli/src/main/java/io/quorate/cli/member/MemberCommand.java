package io.quorate.cli.member;

import io.quorate.cli.Command;
import io.quorate.cli.Invocation;
import io.quorate.cli.cluster.Cluster;
import io.quorate.cli.cluster.ClusterView;
import io.quorate.cli.cluster.NodeReport;
import io.quorate.cli.operation.Change;
import io.quorate.cli.operation.RollOrder;
import io.quorate.cli.output.CliException;
import io.quorate.cli.output.Page;
import io.quorate.cli.output.Result;
import io.quorate.membership.Member;
import io.quorate.wire.Zxid;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Parameters;

@CommandLine.Command(
        name = "member",
        description = "Lists and changes the members, while clients carry on.",
        subcommands = {
            MemberCommand.ListAll.class,
            MemberCommand.Add.class,
            MemberCommand.Remove.class,
            MemberCommand.Promote.class,
            MemberCommand.Demote.class,
            MemberCommand.Replace.class,
            MemberCommand.SetAll.class
        },
        footer = {"Example:", "  quorate member add '4=zk4:2888:3888;2181'"})
final class MemberCommand {
    record Row(
            long id,
            String role,
            NodeReport.State state,
            @Nullable String spec) {}

    record Listing(String version, List<Row> members) implements Result {
        @Override
        public void print(Page page) {
            Page.Table table = page.table("ID", "ROLE", "STATE", "SERVER LINE");
            members.forEach(row -> table.row(row.id(), row.role(), row.state(), row.spec()));
            table.end().line().line("Configuration version ", version);
        }
    }

    @CommandLine.Command(
            name = "list",
            description = "Lists the voters and observers.",
            footer = {"Example:", "  quorate member list"})
    static final class ListAll implements Command.ReadOnly {
        @Override
        public Result run(Invocation invocation) throws IOException, InterruptedException {
            ClusterView view = Cluster.of(invocation).observeMembers();
            List<Row> rows = new ArrayList<>();
            for (Member member : view.membership().members().values()) {
                rows.add(new Row(
                        member.id(),
                        member.observer() ? "observer" : "voter",
                        view.node(member.id()).state(),
                        view.standalone() ? null : member.spec()));
            }
            return new Listing(Zxid.hex(view.membership().version()), rows);
        }
    }

    @CommandLine.Command(
            name = "add",
            description = "Makes a running node a voter, once it has caught up. Several go one at a time.",
            footer = {
                "Examples:",
                "  quorate member add '4=zk4:2888:3888;2181'",
                "  quorate member add 4=zk4:2888:3888    # with TLS only"
            })
    static final class Add extends ChangeCommand {
        @Parameters(paramLabel = "ID=SPEC", arity = "1..*", description = Specs.HELP)
        private List<String> specs = new ArrayList<>();

        @Override
        List<Change> changes(ClusterView view) {
            return Specs.voters(specs).stream()
                    .map(member -> adding(view, member))
                    .toList();
        }
    }

    @CommandLine.Command(
            name = "remove",
            description = "Removes members, one at a time. Their processes are left for you to stop.",
            footer = {"Example:", "  quorate member remove 4"})
    static final class Remove extends ChangeCommand {
        @Parameters(paramLabel = "ID", arity = "1..*", description = "The nodes to remove.")
        private List<Long> ids = new ArrayList<>();

        @Override
        List<Change> changes(ClusterView view) {
            List<Long> leaving = RollOrder.of(view).stream()
                    .map(NodeReport::id)
                    .filter(ids::contains)
                    .toList();
            // A leader may reject a single voter. In one change it does so before anyone has left.
            return view.membership().voters().stream()
                                    .filter(id -> !leaving.contains(id))
                                    .count()
                            < 2
                    ? List.of(Change.remove(leaving))
                    : leaving.stream().map(id -> Change.remove(List.of(id))).toList();
        }
    }

    @CommandLine.Command(
            name = "promote",
            description = "Makes an observer a voter, once it has caught up.",
            footer = {"Example:", "  quorate member promote 4"})
    static final class Promote extends ChangeCommand {
        @Parameters(paramLabel = "ID", description = "The observer.")
        private long id;

        @Override
        List<Change> changes(ClusterView view) {
            return List.of(changingRole(view, id, false));
        }
    }

    @CommandLine.Command(
            name = "demote",
            description = "Makes a voter an observer.",
            footer = {"Example:", "  quorate member demote 4"})
    static final class Demote extends ChangeCommand {
        @Parameters(paramLabel = "ID", description = "The voter.")
        private long id;

        @Override
        List<Change> changes(ClusterView view) {
            return List.of(changingRole(view, id, true));
        }
    }

    @CommandLine.Command(
            name = "replace",
            description = "Puts a running node in a member's place.",
            footer = {"Example:", "  quorate member replace 1 '4=zk4:2888:3888;2181'"})
    static final class Replace extends ChangeCommand {
        @Parameters(index = "0", paramLabel = "OLD", description = "The node to remove, running or not.")
        private long old;

        @Parameters(index = "1", paramLabel = "NEW=SPEC", description = Specs.HELP)
        private String spec = "";

        @Override
        List<Change> changes(ClusterView view) {
            Member successor = Specs.parse(spec);
            if (successor.id() == old) {
                throw CliException.usage("the new node needs an id of its own, not " + old);
            }
            NodeReport leaving = view.find(old);
            if (leaving == null && view.find(successor.id()) == null) {
                view.node(old); // Throws: with neither a member, this is a mistyped id and no repetition.
            }
            Change add = adding(view, successor);
            Change remove = Change.remove(List.of(old));
            if (leaving == null || view.trouble(leaving) == null || add.doneIn(view.membership())) {
                return List.of(add, remove);
            }
            // A larger quorum with a dead voter in it would lean on the newcomer, so the dead one goes before it votes.
            return List.of(Change.put(successor.withObserver(true)), remove, add);
        }
    }

    @CommandLine.Command(
            name = "set",
            description = "Makes these the members, in one step. Whoever is not listed leaves, observers too.",
            footer = {
                "Example:",
                "  quorate member set '1=zk1:2888:3888;2181' '4=zk4:2888:3888;2181' '5=zk5:2888:3888;2181'"
            })
    static final class SetAll extends ChangeCommand {
        @Parameters(paramLabel = "ID=SPEC", arity = "1..*", description = Specs.HELP)
        private List<String> specs = new ArrayList<>();

        @Override
        List<Change> changes(ClusterView view) {
            return List.of(Change.between(view.membership(), Specs.parse(specs)));
        }
    }
}
