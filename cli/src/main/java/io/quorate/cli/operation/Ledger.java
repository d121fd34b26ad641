package io.quorate.cli.operation;

import io.quorate.cli.cluster.ProcessEvidence;
import io.quorate.cli.cluster.StopCheck;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a run has done and found so far.
 *
 * @param touched each node that was ordered to restart, or whose pod is to be replaced, as it was before
 * @param canary the node that came back last
 * @param unchecked what could not be checked or proved, in words
 * @param changed whether anything may have been changed since the command was started
 * @param failure why the run is rolling back or halting
 */
public record Ledger(
        List<FinishedStep> done,
        Map<Long, Original> touched,
        @Nullable Long canary,
        List<String> unchecked,
        boolean changed,
        @Nullable Failure failure) {
    static final Ledger EMPTY = new Ledger(List.of(), Map.of(), null, List.of(), false, null);

    /** A node before its restart. */
    public record Original(
            String software,
            ProcessEvidence process,
            @Nullable Map<String, String> enforced) {}

    Ledger withDone(FinishedStep step) {
        return new Ledger(
                Stream.concat(done.stream(), Stream.of(step)).toList(), touched, canary, unchecked, changed, failure);
    }

    Ledger withTouched(long node, @Nullable Original original) {
        Map<Long, Original> nodes = new TreeMap<>(touched);
        nodes.compute(node, (id, earlier) -> original);
        return new Ledger(done, nodes, canary, unchecked, changed, failure);
    }

    Ledger withCanary(long node) {
        return new Ledger(done, touched, node, unchecked, changed, failure);
    }

    Ledger withUnchecked(List<String> more) {
        List<String> all = StopCheck.merged(
                Stream.concat(unchecked.stream(), more.stream()).toList());
        return new Ledger(done, touched, canary, all, changed, failure);
    }

    Ledger withChange() {
        return new Ledger(done, touched, canary, unchecked, true, failure);
    }

    Ledger withFailure(Failure cause) {
        return new Ledger(done, touched, canary, unchecked, changed, cause);
    }
}
