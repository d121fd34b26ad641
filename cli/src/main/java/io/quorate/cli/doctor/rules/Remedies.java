package io.quorate.cli.doctor.rules;

import io.quorate.agent.api.recording.Event;
import io.quorate.agent.api.recording.EventKind;
import io.quorate.agent.api.recording.Sample;
import io.quorate.agent.api.recording.Vitals;
import io.quorate.cli.doctor.evidence.Wording;
import io.quorate.cli.output.Text;
import java.util.List;

/** Puts the cluster's own values into the remedy for a finding whose rule has not worded one. */
final class Remedies {
    private static final long MIB = 1 << 20;

    /** How long a transfer would take is not known, and a generous limit costs a sound cluster nothing. */
    private static final long AMPLE_SYNC_MILLIS = 300_000;

    private Remedies() {}

    static String of(Scene scene, Suspicion found) {
        if (found.remedy() != null) {
            return found.remedy();
        }
        List<NodeStory> nodes = found.node() == null ? scene.nodes : List.of(scene.node(found.node()));
        String who = found.node() == null ? "the node" : "node " + found.node();
        String general = found.cause().remedy;
        return switch (found.cause()) {
            case INIT_LIMIT ->
                "Set " + initLimit(scene)
                        + " on all nodes, as the leader's value counts too, and restart first those that do"
                        + " not serve; or copy a recent snapshot to " + who
                        + ". Restarting it unchanged only begins the"
                        + " transfer again.";
            case SNAPSHOT_TOO_LARGE ->
                "Set " + initLimit(scene) + " on all nodes before a node has to be replaced, or delete data.";
            case SYNC_LIMIT_TIGHT -> "Remove the delay, or set syncLimit=" + syncLimit(scene, found) + " on all nodes.";
            case GC_PAUSE ->
                heap(nodes, found, false).isEmpty()
                        ? general
                        : "Start " + who + " with " + heap(nodes, found, false)
                                + " or more and -XX:+UseG1GC; `quorate diag gc`"
                                + " has the figures. A restart alone reloads the same data, and the pauses return.";
            case OUT_OF_MEMORY, HEAP_FILLING ->
                heap(nodes, found, true).isEmpty()
                        ? byItsPeers(scene, found, who)
                        : "Start " + who + " with " + heap(nodes, found, true)
                                + ", and then its peers, which hold the same tree."
                                + " `quorate du /` shows what grew.";
            case DISK_FULL, DISK_SPACE ->
                directories(nodes).isEmpty() ? general : general + " Look at " + Text.list(directories(nodes)) + ".";
            case PARTITION, FLAKY_LINK ->
                found.node() == null || scene.members == null
                        ? general
                        : general + " Its peers know " + who + " as " + scene.electionAddress(null, found.node()) + ".";
            case CONNECTION_LIMIT -> connectionLimit(nodes, general);
            default -> general;
        };
    }

    /** A node that has ended tells nothing of its heap, but its peers hold the same tree. */
    private static String byItsPeers(Scene scene, Suspicion found, String who) {
        String heap = heap(scene.nodes, found, true);
        return heap.isEmpty()
                ? found.cause().remedy
                : "Start " + who + " with " + heap
                        + ", as its peers' heaps suggest, or with twice its own heap if that is more. `quorate du /` shows what grew.";
    }

    private static String initLimit(Scene scene) {
        long tick = scene.budgets.tickMillis();
        long ticks = Math.max(4 * scene.budgets.initMillis(), AMPLE_SYNC_MILLIS) / tick;
        return "initLimit=" + ticks + " (" + Wording.length(ticks * tick) + " at tickTime=" + tick + ")";
    }

    private static long syncLimit(Scene scene, Suspicion found) {
        return (3 * found.span().millis() + scene.budgets.tickMillis() - 1) / scene.budgets.tickMillis();
    }

    /** Three times what collections left, and for a heap that was too small twice its size. Empty if neither is known. */
    private static String heap(List<NodeStory> nodes, Suspicion found, boolean tooSmall) {
        long wanted = 0;
        for (NodeStory node : nodes) {
            for (Event pause : node.during(EventKind.GC_PAUSE, found.span().widened(Absences.RAGGED_END_MILLIS))) {
                wanted = Math.max(wanted, 3 * pause.bytes());
            }
            if (tooSmall) {
                for (Sample sample : node.evidence.samples()) {
                    wanted = Math.max(wanted, 3 * sample.heapAfterGcBytes());
                }
            }
            Vitals.Heap heap = node.evidence.present() == null
                    ? null
                    : node.present().vitals().heap();
            if (heap != null) {
                wanted = Math.max(wanted, (tooSmall ? 2 : 1) * heap.maxBytes());
            }
        }
        return wanted == 0 ? "" : "-Xmx" + (wanted + 256 * MIB - 1) / (256 * MIB) * 256 + "m";
    }

    private static List<String> directories(List<NodeStory> nodes) {
        return nodes.stream()
                .flatMap(node -> node.evidence.settings().entrySet().stream())
                .filter(setting ->
                        setting.getKey().equals("dataDir") || setting.getKey().equals("dataLogDir"))
                .map(setting -> "`df -h " + setting.getValue() + "`")
                .distinct()
                .toList();
    }

    private static String connectionLimit(List<NodeStory> nodes, String general) {
        Long limit = nodes.isEmpty() ? null : nodes.get(0).number("maxClientCnxns");
        return limit == null || limit == 0
                ? general
                : "Find the client with `quorate diag clients`. If its connections are meant, set maxClientCnxns="
                        + 4 * limit + ".";
    }
}
