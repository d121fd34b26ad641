package io.quorate.cli.operation;

import io.quorate.agent.api.Contact;
import io.quorate.cli.cluster.ClusterView;
import io.quorate.cli.cluster.NodeReport;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A Kubernetes pod at one moment.
 *
 * @param version changes with every change to the pod, its readiness included
 * @param revision that of the template from which it was made
 * @param running whether any of its containers runs
 * @param waitingFor why it does not run, if Kubernetes says
 */
public record Pod(
        String name,
        String uid,
        String version,
        String revision,
        List<String> addresses,
        boolean ready,
        boolean running,
        boolean terminating,
        @Nullable String waitingFor) {

    /**
     * Whether its removal must be charged to the disruption budget, which is what keeps it apart from a drain's. A pod that
     * is not ready has been charged already, and a budget that it has exhausted must not prevent its repair.
     */
    public boolean needsBudget() {
        return ready && !terminating;
    }

    /**
     * The view with what the pods add to it. A node counts only if one pod stood for it before and after it was asked,
     * and that pod is not on its way out: an evicted node goes on serving until its signal arrives.
     */
    public static ClusterView qualify(ClusterView view, Map<Long, Pod> before, Map<Long, Pod> after) {
        ClusterView qualified = view;
        for (NodeReport node : view.nodes()) {
            qualified = qualified.with(qualify(node, before.get(node.id()), after.get(node.id())));
        }
        return qualified;
    }

    private static NodeReport qualify(NodeReport node, @Nullable Pod before, @Nullable Pod after) {
        if (after == null) {
            return absent(node, "no pod of it was found");
        }
        NodeReport report = node;
        if (after.terminating) {
            report = absent(node, "pod " + after.name + " is being deleted");
        } else if (before == null || !before.uid.equals(after.uid)) {
            report = absent(node, "pod " + after.name + " is new");
        } else if (!node.reachable() && after.waitingFor != null) {
            report = node.withProblem("pod " + after.name + ": " + after.waitingFor);
        }
        return report.withProcess(report.process().inPod(after.uid));
    }

    private static NodeReport absent(NodeReport node, String why) {
        return NodeReport.unanswered(node.id(), node.address(), Contact.REFUSED).withProblem(why);
    }
}
