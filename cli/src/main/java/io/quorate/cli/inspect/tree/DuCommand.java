package io.quorate.cli.inspect.tree;

import io.quorate.cli.Command;
import io.quorate.cli.Invocation;
import io.quorate.cli.inspect.print.ZnodePrinter;
import io.quorate.cli.inspect.source.Reading;
import io.quorate.cli.inspect.source.StateOptions;
import io.quorate.cli.output.ExitCode;
import io.quorate.cli.output.Page;
import io.quorate.cli.output.Result;
import io.quorate.cli.output.Text;
import io.quorate.cli.znode.Typed;
import io.quorate.tree.DataTree;
import io.quorate.tree.TreeWalk;
import io.quorate.tree.Znode;
import io.quorate.wire.Zxid;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.List;
import java.util.TreeSet;
import java.util.function.ToLongFunction;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@CommandLine.Command(
        name = "du",
        description = "Finds the heaviest subtrees, the widest parents and the largest znodes.",
        footer = {"Example:", "  quorate inspect du /var/lib/zookeeper --top 20"})
public final class DuCommand implements Command.ReadOnly {
    @Mixin
    private StateOptions state = new StateOptions();

    @Parameters(index = "1", arity = "0..1", paramLabel = "ZNODE", description = "Only this subtree.")
    private String root = "/";

    @Option(names = "--top", paramLabel = "N", description = "How many of each to list (default 10).")
    private int top = 10;

    /** {@code bytes} is the data of the whole subtree, and {@code ownBytes} that of its top. */
    record Subtree(String path, long bytes, long znodes, long children, long ownBytes) {}

    record Usage(
            String zxid,
            boolean complete,
            Subtree total,
            List<Subtree> heaviest,
            List<Subtree> widest,
            List<Subtree> largest)
            implements Result {
        @Override
        public void print(Page page) {
            page.line(total.path, " at ", zxid, ": ", Text.count(total.znodes, "znode"), ", ", Text.bytes(total.bytes));
            Page.Table subtrees = page.line().table("DATA", "ZNODES", "HEAVIEST SUBTREES");
            heaviest.forEach(tree -> subtrees.row(Text.bytes(tree.bytes), Text.number(tree.znodes), tree.path));
            Page.Table parents = subtrees.end().line().table("CHILDREN", "WIDEST PARENTS");
            widest.forEach(tree -> parents.row(Text.number(tree.children), tree.path));
            Page.Table znodes = parents.end().line().table("DATA", "LARGEST ZNODES");
            largest.forEach(tree -> znodes.row(Text.bytes(tree.ownBytes), tree.path));
            znodes.end();
        }

        @Override
        public ExitCode exitCode() {
            return complete ? ExitCode.OK : ExitCode.FAILED;
        }
    }

    /** A znode whose subtree is being visited. */
    private record Open(String path, Znode node, long bytesBefore) {}

    private final class Ranking {
        private final ToLongFunction<Subtree> measure;
        private final TreeSet<Subtree> best;

        Ranking(ToLongFunction<Subtree> measure) {
            this.measure = measure;
            best = new TreeSet<>(Comparator.comparingLong(measure).reversed().thenComparing(Subtree::path));
        }

        void offer(Subtree subtree) {
            if (best.size() < top || measure.applyAsLong(subtree) >= measure.applyAsLong(best.last())) {
                best.add(subtree);
                if (best.size() > top) {
                    best.pollLast();
                }
            }
        }
    }

    @Override
    public Result run(Invocation invocation) throws IOException {
        Typed.atLeast(1, top, "--top");
        try (Reading reading = new Reading(invocation.console())) {
            return measure(state.tree(invocation, reading), reading.outcome());
        }
    }

    private Usage measure(DataTree tree, ExitCode outcome) {
        Ranking heaviest = new Ranking(Subtree::bytes);
        Ranking widest = new Ranking(Subtree::children);
        Ranking largest = new Ranking(Subtree::ownBytes);
        ArrayDeque<Open> open = new ArrayDeque<>();
        TreeWalk walk = ZnodePrinter.walk(tree, root, TreeWalk.Order.ANY);
        for (long bytes = 0; ; bytes += walk.node().dataLength()) {
            boolean more = walk.next();
            while (open.size() > (more ? walk.depth() : 0)) {
                Open done = open.pop();
                Znode node = done.node;
                Subtree subtree = new Subtree(
                        done.path,
                        bytes - done.bytesBefore,
                        node.descendantCount() + 1L,
                        node.childCount(),
                        node.dataLength());
                largest.offer(subtree);
                if (subtree.children > 0) {
                    widest.offer(subtree);
                }
                if (open.isEmpty()) {
                    return new Usage(
                            Zxid.hex(tree.lastZxid()),
                            outcome == ExitCode.OK,
                            subtree,
                            List.copyOf(heaviest.best),
                            List.copyOf(widest.best),
                            List.copyOf(largest.best));
                }
                if (subtree.children > 0 || open.size() == 1) {
                    heaviest.offer(subtree);
                }
            }
            open.push(new Open(walk.path().toString(), walk.node(), bytes));
        }
    }
}
