package io.quorate.cli.inspect.log;

import io.quorate.cli.inspect.print.LogTerms;
import io.quorate.cli.inspect.source.Point;
import io.quorate.cli.output.CliException;
import io.quorate.cli.output.Text;
import io.quorate.cli.znode.ZnodePaths;
import io.quorate.storage.history.StopPoint;
import io.quorate.txn.Txn;
import io.quorate.txn.TxnOp;
import io.quorate.txn.ZnodePath;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.commons.io.FilenameUtils;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Which transactions to show. Those of one option are alternatives; different options must all hold. */
final class TxnFilter {
    @Option(
            names = "--path",
            paramLabel = "ZNODE|GLOB",
            description = "Touches this znode or one below it, or a path that matches; * and ? are wildcards.")
    private List<String> paths = new ArrayList<>();

    @Option(names = "--session", paramLabel = "SESSION", split = ",", description = "Comes from this session.")
    private List<String> sessionIds = new ArrayList<>();

    @Option(
            names = "--type",
            paramLabel = "TYPE",
            split = ",",
            description = "Is or holds an operation of this type. create and delete stand for all their kinds.")
    private List<String> typeNames = new ArrayList<>();

    @Option(
            names = {"--from", "--since"},
            paramLabel = "ZXID|TIME",
            description = "Is at or after this point. " + Point.HELP)
    private @Nullable String fromText;

    @Option(
            names = {"--to", "--until"},
            paramLabel = "ZXID|TIME",
            description = "Is at or before this point.")
    private @Nullable String toText;

    @Option(names = "--zxid", paramLabel = "ZXID", description = "Is this very transaction.")
    private @Nullable String zxidText;

    private final Set<Long> sessions = new HashSet<>();
    private final Set<Integer> types = new HashSet<>();
    private @Nullable StopPoint from;
    private @Nullable StopPoint to;

    /** Checks the options; to be called once they are set. */
    void prepare() {
        from = Point.parse(zxidText == null ? fromText : zxidText);
        to = Point.parse(zxidText == null ? toText : zxidText);
        sessionIds.forEach(id -> sessions.add(parseSession(id)));
        typeNames.forEach(name -> addTypes(name.strip()));
        paths.replaceAll(path -> isGlob(path) ? path : ZnodePaths.resolve(ZnodePaths.ROOT, path));
    }

    private static long parseSession(String id) {
        if (!id.strip().matches("0[xX]\\p{XDigit}{1,16}")) {
            throw CliException.usage("'" + id + "' is not a session id such as 0x100007f3a0c0000");
        }
        return Long.parseUnsignedLong(id.strip().substring(2), 16);
    }

    private void addTypes(String wanted) {
        boolean family = wanted.equalsIgnoreCase("create") || wanted.equalsIgnoreCase("delete");
        boolean known = false;
        for (int type : LogTerms.types()) {
            String name = LogTerms.type(type);
            boolean relative = name.regionMatches(true, 0, wanted, 0, wanted.length()) && !name.endsWith("Session");
            if (name.equalsIgnoreCase(wanted) || (family && relative)) {
                types.add(type);
                known = true;
            }
        }
        if (!known) {
            throw CliException.usage("'" + wanted + "' is not a type of transaction")
                    .advise("The types are "
                            + Text.list(Arrays.stream(LogTerms.types())
                                    .mapToObj(LogTerms::type)
                                    .toList()) + ".");
        }
    }

    /** No transaction before this point passes. */
    StopPoint start() {
        return from == null ? StopPoint.zxid(0) : from;
    }

    /** No transaction below this zxid passes. */
    long firstZxid() {
        return from == null || from.isTime() ? 0 : from.value();
    }

    /** Whether none after this one can pass. Clocks can step back, so only a zxid tells. */
    boolean endsBefore(Txn txn) {
        return to != null && !to.isTime() && to.place(txn) > 0;
    }

    boolean passesHeader(Txn txn) {
        return (from == null || from.place(txn) >= 0)
                && (to == null || to.place(txn) <= 0)
                && (sessions.isEmpty() || sessions.contains(txn.session()));
    }

    boolean passes(TxnOp op) {
        if (op instanceof TxnOp.Multi multi) {
            // A step that fails has no path, so type and path need not come from the same step.
            return (hasType(multi) || multi.steps().stream().anyMatch(this::hasType))
                    && (paths.isEmpty() || multi.steps().stream().anyMatch(this::hasPath));
        }
        return hasType(op) && (paths.isEmpty() || hasPath(op));
    }

    private boolean hasType(TxnOp op) {
        return types.isEmpty() || types.contains(op.type());
    }

    private boolean hasPath(TxnOp op) {
        return op instanceof TxnOp.OnNode onNode
                ? matches(onNode.path())
                : op instanceof TxnOp.CloseSession close
                        && close.ephemerals().stream().anyMatch(this::matches);
    }

    private boolean matches(ZnodePath znode) {
        String text = znode.toString();
        for (String path : paths) {
            if (isGlob(path) ? FilenameUtils.wildcardMatch(text, path) : ZnodePaths.within(path, text)) {
                return true;
            }
        }
        return false;
    }

    private static boolean isGlob(String path) {
        return path.indexOf('*') >= 0 || path.indexOf('?') >= 0;
    }
}
