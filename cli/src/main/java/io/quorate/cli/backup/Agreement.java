package io.quorate.cli.backup;

import io.quorate.cli.output.ExitCode;
import io.quorate.cli.output.Page;
import io.quorate.cli.output.Result;
import io.quorate.cli.output.Style;
import io.quorate.cli.output.Text;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How the replicas compare with one of them.
 *
 * @param consistent whether all those compared agree
 * @param complete whether every member was compared
 * @param zxid at which all were compared; null if each znode was compared on its own, through the client port
 * @param unchecked znodes that ACLs hid or that never stopped changing, through the client port
 */
record Agreement(
        boolean consistent,
        boolean complete,
        @Nullable String zxid,
        long reference,
        long znodes,
        long unchecked,
        List<Replica> nodes)
        implements Result {

    /** {@code problem} says why it was not compared. {@code differences} has the first few. */
    record Replica(long id, @Nullable String problem, long pathCount, long sessionCount, List<Difference> differences) {
        static Replica skipped(long id, String problem) {
            return new Replica(id, problem, 0, 0, List.of());
        }

        boolean differs() {
            return pathCount + sessionCount > 0;
        }
    }

    record Difference(String path, String difference) {}

    static Agreement of(@Nullable String zxid, long reference, long znodes, long unchecked, List<Replica> nodes) {
        return new Agreement(
                nodes.stream().noneMatch(Replica::differs),
                nodes.stream().allMatch(node -> node.problem == null),
                zxid,
                reference,
                znodes,
                unchecked,
                nodes.stream().sorted(Comparator.comparingLong(Replica::id)).toList());
    }

    @Override
    public void print(Page page) {
        for (Replica node : nodes) {
            if (node.problem != null) {
                page.line(Style.WARN.of("node " + node.id + " was not compared: "), node.problem);
            } else if (node.differs()) {
                page.line(
                        Style.BAD.of("node " + node.id + " differs from node " + reference),
                        " in " + Text.count(node.pathCount, "znode"),
                        node.sessionCount == 0 ? ":" : " and " + Text.count(node.sessionCount, "session") + ":");
                Page.Table table = page.table();
                node.differences.forEach(difference -> table.row("", difference.path, difference.difference));
                table.end();
            }
        }
        List<Long> agreeing = nodes.stream()
                .filter(node -> node.problem == null && !node.differs())
                .map(Replica::id)
                .toList();
        page.line(
                agreeing.size() == 1 ? "Node " + reference + " holds " : "Nodes " + Text.list(agreeing) + " agree on ",
                Text.count(znodes, "znode"),
                zxid == null ? ", read through their client ports." : " at " + zxid + ".");
        if (unchecked > 0) {
            page.line(Text.count(unchecked, "znode"), " could not be checked: hidden by an ACL, or always changing.");
        }
    }

    @Override
    public ExitCode exitCode() {
        return consistent && complete ? ExitCode.OK : ExitCode.FAILED;
    }
}
