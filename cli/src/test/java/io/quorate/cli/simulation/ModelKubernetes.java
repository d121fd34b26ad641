package io.quorate.cli.simulation;

import io.quorate.cli.kube.Kubernetes;
import io.quorate.cli.kube.Workload;
import io.quorate.cli.operation.Pod;
import io.quorate.cli.output.CliException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * A StatefulSet whose pod N runs node N. Readiness lags behind the truth, a pod that is taken away serves until its signal
 * arrives, and a container that crashes starts again in the same pod.
 *
 * <p>In the chart a pod is ready when it is synchronised, and a budget lets one be missing. Other charts call a pod ready
 * when it listens, which no budget can make safe, so those are not drained.
 */
final class ModelKubernetes implements Kubernetes {
    private static final int GRACE_SECONDS = 10;
    private static final int NO_ANSWER = 0;

    private static final class ModelPod {
        final int uid;
        final int revision;
        int version;
        boolean ready;
        boolean terminating;

        ModelPod(int uid, int revision) {
            this.uid = uid;
            this.revision = revision;
        }
    }

    private final Storm storm;
    private final Timeline time;
    private final ModelCluster cluster;
    private final boolean chart;
    private final Map<Long, ModelPod> pods = new TreeMap<>();
    private int replicas;
    private int revision;
    private int uids;
    private long silentUntilMillis;
    /** When the operator who is calling last looked. */
    long lookedMillis;

    ModelKubernetes(Storm storm) {
        this.storm = storm;
        time = storm.time;
        cluster = storm.cluster;
        chart = !time.oneIn(4);
        resize(cluster.members().members().size());
        pods.values().forEach(pod -> pod.ready = true);
        cluster.nodes().forEach(this::probe);
    }

    /** As {@code helm upgrade}. */
    void changeTemplate() {
        time.note("template", "changes");
        revision++;
    }

    int revision() {
        return revision;
    }

    /** Whether the node's pod, if it has one just now, was made from this template or a later one. */
    boolean hasTemplate(long node, int least) {
        return !pods.containsKey(node) || pods.get(node).revision >= least;
    }

    int replicas() {
        return replicas;
    }

    void silence(long millis) {
        time.note("API server", "is silent");
        silentUntilMillis = time.now() + millis;
    }

    private boolean silent() {
        return !cluster.calm() && time.now() < silentUntilMillis;
    }

    private void probe(ModelNode node) {
        ModelPod pod = pods.get(node.id);
        boolean ready = chart ? cluster.serves(node) : node.listening;
        if (pod != null && pod.ready != ready) {
            pod.ready = ready;
            pod.version++;
        }
        time.after(time.between(200, 4000), () -> probe(node));
    }

    /** One of the evictions that {@code kubectl drain} keeps trying. */
    void drain(ModelNode node) {
        ModelPod pod = pods.get(node.id);
        if (chart && pod != null && !pod.terminating && budgetAllows(pod)) {
            time.note(node, "is evicted by a drain");
            node.evictedMillis = time.now();
            takeAway(node, pod, false);
        }
    }

    private boolean budgetAllows(ModelPod pod) {
        long healthy = pods.values().stream()
                .filter(each -> each.ready && !each.terminating)
                .count();
        return !chart || healthy - (pod.ready ? 1 : 0) >= replicas - 1;
    }

    private void takeAway(ModelNode node, ModelPod pod, boolean byOrder) {
        pod.terminating = true;
        pod.version++;
        node.takenAway = true;
        storm.invariants.takenPodsLeaveAQuorum(node);
        node.pendingStops += byOrder ? 1 : 0;
        time.after(time.between(0, time.oneIn(3) ? GRACE_SECONDS * 1000 - 1 : 500), () -> {
            node.pendingStops -= byOrder ? 1 : 0;
            long downMillis = storm.strikes(Storm.Fault.BAD_SCRIPT, 6) ? -1 : time.between(600, 8000);
            cluster.stop(node, byOrder, downMillis, node.software);
            node.takenAway = true;
            node.outSinceMillis = Math.min(node.outSinceMillis, node.evictedMillis);
            node.evictedMillis = Long.MAX_VALUE;
            pods.remove(node.id);
            time.after(time.between(0, 150), () -> resize(replicas));
        });
    }

    private void resize(int count) {
        replicas = count;
        pods.keySet().removeIf(id -> id > count);
        for (long id = 1; id <= count; id++) {
            pods.computeIfAbsent(id, none -> new ModelPod(++uids, revision));
        }
    }

    @Override
    public Workload workload(String name) {
        requireAnswer();
        return new Workload(
                name,
                "test",
                "set",
                "test",
                Map.of(),
                1,
                replicas,
                "r" + revision,
                true,
                false,
                true,
                GRACE_SECONDS,
                2181);
    }

    @Override
    public List<Pod> pods(Workload workload) {
        requireAnswer();
        return pods.entrySet().stream()
                .map(each -> describe(cluster.node(each.getKey()), each.getValue()))
                .toList();
    }

    private static Pod describe(ModelNode node, ModelPod pod) {
        return new Pod(
                "zk-" + node.id,
                Integer.toString(pod.uid),
                Integer.toString(pod.version),
                "r" + pod.revision,
                List.of(),
                pod.ready,
                node.listening,
                pod.terminating,
                null);
    }

    @Override
    public void evict(Pod pod, boolean rehearsal) {
        order(pod, true, rehearsal);
    }

    @Override
    public void delete(Pod pod, boolean rehearsal) {
        order(pod, false, rehearsal);
    }

    /** An order that gets no answer may be lost, or arrive late. */
    private void order(Pod seen, boolean evicts, boolean rehearsal) {
        long looked = lookedMillis;
        if (!rehearsal && silent() && time.oneIn(2)) {
            time.after(time.between(0, TIMEOUT.toMillis() - 1), () -> accept(seen, evicts, false, looked));
        }
        requireAnswer();
        int status = accept(seen, evicts, rehearsal, looked);
        if (status != 200) {
            throw new Trouble(status, CliException.failed("status " + status));
        }
    }

    private int accept(Pod seen, boolean evicts, boolean rehearsal, long looked) {
        ModelNode node = cluster.node(Long.parseLong(seen.name().substring("zk-".length())));
        ModelPod pod = pods.get(node.id);
        if (pod == null) {
            return Trouble.NOT_FOUND;
        }
        Pod now = describe(node, pod);
        if (!now.uid().equals(seen.uid()) || (!evicts && !now.version().equals(seen.version()))) {
            return Trouble.CONFLICT;
        }
        if (evicts && !pod.terminating && !budgetAllows(pod)) {
            return Trouble.NO_BUDGET;
        }
        if (!rehearsal && !pod.terminating) {
            time.note(node, evicts ? "is evicted by an order" : "has its pod deleted by an order");
            storm.invariants.quorumSurvives(cluster.members(), node, looked);
            takeAway(node, pod, true);
            storm.invariants.pendingStopsAreOnRecord();
        }
        return 200;
    }

    @Override
    public void scale(Workload workload, int count, boolean rehearsal) {
        requireAnswer();
        time.note("replicas", count);
        storm.invariants.membersHavePods(count);
        resize(count);
    }

    private void requireAnswer() {
        if (silent()) {
            throw new Trouble(NO_ANSWER, CliException.failed("no answer"));
        }
    }
}
