package io.quorate.cli.simulation;

import io.quorate.cli.cluster.ClusterView;
import io.quorate.cli.kube.Pods;
import io.quorate.cli.kube.Resize;
import io.quorate.cli.kube.Roll;
import io.quorate.cli.kube.Workload;
import io.quorate.cli.operation.Downtime;
import io.quorate.cli.operation.OperationState;
import io.quorate.cli.operation.Reconfigurations;
import io.quorate.cli.operation.Task;
import io.quorate.membership.Membership;
import java.time.Duration;

/** The part of a {@link Request} that is {@code kube roll} or {@code kube scale}. */
final class PodRequest {
    private static final Duration TIMEOUT = Duration.ofMillis(Request.TIMEOUT_MILLIS);

    private final Storm storm;
    private final ModelKubernetes kubernetes;
    private final boolean scales;
    private final int voters;
    private final int observers;
    private Workload workload;
    private Pods pods;
    private int template;

    PodRequest(Storm storm, boolean scales) {
        this.storm = storm;
        this.scales = scales;
        kubernetes = storm.kubernetes;
        voters = storm.time.oneIn(2) ? 3 : 5;
        observers = (int) storm.time.between(0, Request.MAX_PODS - 5);
    }

    Pods platform() {
        workload = kubernetes.workload("zk");
        template = kubernetes.revision();
        pods = new Pods(kubernetes, workload);
        return pods;
    }

    OperationState start(String id, ClusterView view) {
        if (!scales) {
            return new Roll(workload, false).start(id, view, pods.members(), TIMEOUT, Downtime.NONE);
        }
        Reconfigurations.checkPossible(view);
        return Resize.of(workload, view, voters, observers).whole(id, TIMEOUT);
    }

    void serve(Task.Service service, Pods own) {
        if (service == Task.Service.REMOVE_PODS) {
            own.shrink(voters + observers);
        } else if (voters + observers > kubernetes.replicas()) {
            kubernetes.scale(workload, voters + observers, false);
        }
    }

    void replaced(long node) {
        storm.invariants.happened(kubernetes.hasTemplate(node, template), "node " + node + " has a new pod");
    }

    void done() {
        Membership members = storm.cluster.members();
        if (scales) {
            storm.invariants.happened(
                    members.voters().size() == voters
                            && members.members().size() == voters + observers
                            && kubernetes.replicas() == voters + observers,
                    "the members and the replicas are as asked");
        } else {
            members.members().keySet().forEach(this::replaced);
        }
    }
}
