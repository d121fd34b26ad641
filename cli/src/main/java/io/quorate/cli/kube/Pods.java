package io.quorate.cli.kube;

import io.quorate.cli.cluster.ClusterView;
import io.quorate.cli.cluster.NodeReport;
import io.quorate.cli.operation.Failure;
import io.quorate.cli.operation.Pod;
import io.quorate.cli.operation.Reply;
import io.quorate.cli.output.CliException;
import io.quorate.cli.runner.Platform;
import io.quorate.membership.Endpoint;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The pods of one StatefulSet, as the engine sees and replaces them. */
public final class Pods implements Platform {
    private final Kubernetes api;
    private final Workload workload;
    private List<Pod> listed = List.of();
    private Map<Long, Pod> members = Map.of();
    private @Nullable ClusterView latest;

    public Pods(Kubernetes api, Workload workload) {
        this.api = api;
        this.workload = workload;
    }

    Kubernetes api() {
        return api;
    }

    /** As it was when the command began. */
    Workload workload() {
        return workload;
    }

    /** The members' pods in the last look, by id. */
    public Map<Long, Pod> members() {
        return members;
    }

    @Override
    public ClusterView look(Survey survey) throws InterruptedException {
        List<Pod> before = listOrNone();
        ClusterView view = survey.take();
        Roster roster = new Roster(workload, view);
        latest = view;
        listed = listOrNone();
        members = roster.among(listed);
        ClusterView qualified = Pod.qualify(view, roster.among(before), members);
        for (NodeReport node : view.nodes()) {
            if (roster.podName(node.id()) == null) {
                qualified = qualified.with(node);
            }
        }
        return qualified;
    }

    /** While Kubernetes does not answer, no node can be counted on, and the run waits. */
    List<Pod> listOrNone() {
        try {
            return api.pods(workload);
        } catch (Kubernetes.Trouble e) {
            return List.of();
        }
    }

    /** Pods of the same names may exist in another namespace, and their cluster's gate says nothing about this one. */
    void requireSameCluster(ClusterView view) {
        Roster roster = new Roster(workload, view);
        Map<Long, Pod> pods = roster.among(api.pods(workload));
        if (pods.isEmpty()) {
            throw CliException.usage("no member of the cluster is a pod of " + workload.name()
                            + ": node " + view.nodes().get(0).id() + " is at "
                            + view.host(view.nodes().get(0).id()))
                    .advise("The host of each server line must begin with the name of its pod.");
        }
        pods.forEach((id, pod) -> {
            NodeReport node = view.node(id);
            Endpoint address = node.address();
            if (node.reachable() && address != null && isElsewhere(address.host(), pod)) {
                throw CliException.refused("node " + id + " answers at " + address + ", which is not pod " + pod.name()
                                + " of namespace " + workload.namespace())
                        .advise(
                                "Name the same cluster with -s and --namespace, and run the command in that namespace.");
            }
        });
    }

    /** A loopback address is a forwarded port, of which nothing can be told. */
    private static boolean isElsewhere(String host, Pod pod) {
        try {
            InetAddress found = InetAddress.getByName(host);
            for (String own : pod.addresses()) {
                if (InetAddress.getByName(own).equals(found)) {
                    return false;
                }
            }
            return !found.isLoopbackAddress();
        } catch (UnknownHostException e) {
            return true;
        }
    }

    @Override
    public Reply replace(NodeReport node, boolean rehearsal) {
        Pod pod = members.get(node.id());
        if (pod == null) {
            return deferred("node " + node.id() + " has no pod");
        }
        Pod awaited = unreadyBefore(pod);
        if (awaited != null && node.serving()) {
            return deferred(
                    "Kubernetes would make no new " + pod.name() + " until pod " + awaited.name() + " is ready");
        }
        boolean sent = false;
        try {
            if (rehearsal && !Objects.equals(api.workload(workload.name()).revision(), workload.revision())) {
                return new Reply.Declined(Failure.of(CliException.refused(
                                "StatefulSet " + workload.name() + " has been changed since the plan was made")
                        .advise("Run the command again.")));
            }
            sent = !rehearsal;
            if (pod.needsBudget()) {
                api.evict(pod, rehearsal);
            } else if (!pod.terminating()) {
                api.delete(pod, rehearsal);
            }
            return new Reply.Ended(null);
        } catch (Kubernetes.Trouble e) {
            if (e.status() == Kubernetes.Trouble.NO_BUDGET) {
                return deferred("the disruption budget does not allow pod " + pod.name()
                        + " to go: another pod is being evicted or is not ready");
            }
            if (e.overtaken()) {
                return deferred("pod " + pod.name() + " has just changed");
            }
            if (e.status() / 100 == 4) {
                return new Reply.Declined(Failure.of(e));
            }
            // An order that got no answer may have been taken.
            return sent ? new Reply.Ended(null) : deferred(e.getMessage());
        }
    }

    private @Nullable Pod unreadyBefore(Pod pod) {
        return listed.stream()
                .filter(other -> workload.ordered() && (!other.ready() || other.terminating()))
                .filter(other -> workload.index(other.name()) < workload.index(pod.name()))
                .findFirst()
                .orElse(null);
    }

    /** Lowers the replicas, unless a pod that would go was a member in the last look. */
    public void shrink(int replicas) {
        ClusterView view = Objects.requireNonNull(latest);
        for (NodeReport node : view.nodes()) {
            Integer index = new Roster(workload, view).index(node.id());
            if (index != null && index >= replicas) {
                throw CliException.refused("pod " + workload.podName(index) + " has become a member again");
            }
        }
        api.scale(workload, replicas, false);
    }

    private Reply deferred(String reason) {
        return new Reply.Deferred(Failure.of(
                CliException.refused(reason).advise("See: " + workload.kubectl() + " get pods,poddisruptionbudgets")));
    }
}
