package io.quorate.acceptance.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;

import io.quorate.acceptance.harness.Clients;
import io.quorate.acceptance.harness.Folders;
import io.quorate.acceptance.harness.Implementation;
import io.quorate.acceptance.harness.Patience;
import io.quorate.acceptance.harness.Writer;
import io.quorate.acceptance.kubernetes.ControlPlane.Run;
import io.quorate.acceptance.kubernetes.QuorumWatch.Departure;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** A namespace with one cluster in it, a client that writes through its Service, and a watch on its quorum. */
final class Site implements AutoCloseable {
    /** The StatefulSet, and its Service for clients. */
    static final String SET = "zk-quorate";

    /** No early take-over, so that a busy machine does not move the leader. */
    private static final String STEADY = "--set config.quorate\\.takeOverMillis=60000";

    final QuorumWatch watch = new QuorumWatch(this::pods);
    final String namespace;
    private final Kubelet kubelet;
    private final String set;
    private final ServiceProxy service;
    private Writer writer;
    private volatile boolean closed;

    /** The namespace admits only pods that meet this Pod Security Standard. */
    Site(Kubelet kubelet, String namespace, String set, String standard) throws IOException {
        this.kubelet = kubelet;
        this.namespace = namespace;
        this.set = set;
        kubelet.plane.send(
                "POST",
                "/api/v1/namespaces",
                Map.of(
                        "metadata",
                        Map.of("name", namespace, "labels", Map.of("pod-security.kubernetes.io/enforce", standard))));
        service = new ServiceProxy(() -> kubelet.names.behind(namespace, set));
        kubelet.onStop(pod -> {
            if (pod.namespace.equals(namespace) && pod.name.matches(set + "-\\d")) {
                watch.stopping(pod);
            }
        });
        kubelet.inBackground(() -> {
            for (; !closed; Thread.sleep(500)) {
                watch.look();
            }
        });
    }

    Run kubectl(String line) {
        return kubelet.plane.tool("kubectl -n " + namespace + " " + line);
    }

    Run install(String options) {
        // The line is split at its spaces, so JSON spells those of the value.
        String light = String.join("\\u0020", Implementation.LIGHT_JVM);
        return helm("install zk " + chart() + " --set-json javaOptions=\"" + light + "\" " + STEADY + " " + options);
    }

    Run upgrade(String options) {
        return helm("upgrade zk " + chart() + " --reuse-values " + options);
    }

    Run helm(String line) {
        return kubelet.plane.tool(
                "helm -n " + namespace + " --timeout=" + ControlPlane.PATIENCE.toSeconds() + "s " + line.strip());
    }

    private static String chart() {
        return Folders.repository().resolve("deploy/helm/quorate").toString();
    }

    List<RunningPod> pods() {
        return kubelet.pods(namespace, set + "-\\d");
    }

    RunningPod pod(String mode) {
        return Patience.await("a " + mode)
                .until(
                        () -> pods().stream()
                                .filter(pod -> QuorumWatch.mode(pod).equals(mode))
                                .toList(),
                        found -> !found.isEmpty())
                .get(0);
    }

    /** The latest pod whose name has this start. */
    RunningPod latest(String prefix) {
        return kubelet.history(namespace).stream()
                .filter(pod -> pod.name.startsWith(prefix))
                .reduce((earlier, later) -> later)
                .orElseThrow();
    }

    Site awaitReady(int count) {
        Patience.await(count + " pods that are ready and serve")
                .until(() -> pods().size() == count
                        && pods().stream()
                                .allMatch(pod ->
                                        pod.ready() && !QuorumWatch.mode(pod).isEmpty()));
        watch.look();
        return this;
    }

    Writer writer() {
        if (writer == null) {
            writer = new Writer(service.address(), Clients.SESSION_TIMEOUT).pausing(Duration.ofMillis(50));
        }
        return writer;
    }

    void assertNothingLost(int pods) {
        awaitReady(pods).writer().awaitWrites(20);
        for (RunningPod pod : pods()) {
            assertThat(writer.lostAt(pod.address() + ":2181"))
                    .as("lost on %s", pod.name)
                    .isEmpty();
        }
        assertThat(kubelet.faults()).isEmpty();
    }

    /** Also checks that no stop cost the quorum or the writer's session, and returns the stops since the last check. */
    List<Departure> assertUnharmed(int pods) {
        assertNothingLost(pods);
        List<Departure> departures = watch.takeDepartures();
        assertThat(departures).noneMatch(Departure::costsTheQuorum);
        assertThat(writer.expiries()).as("expired sessions").isZero();
        return departures;
    }

    void showLogs() {
        for (RunningPod pod : kubelet.history(namespace)) {
            List<String> lines = pod.log().lines().toList();
            System.err.println("--- " + namespace + "/" + pod.name + " at " + pod.address() + ", restarted "
                    + pod.restarts() + " times");
            lines.stream()
                    .skip(Math.max(0, lines.size() - Integer.getInteger("harness.logLines", 40)))
                    .forEach(System.err::println);
        }
    }

    /** Its pods go, so that they take no time from the next test. */
    @Override
    public void close() throws IOException {
        closed = true;
        if (writer != null) {
            writer.close();
        }
        service.close();
        kubectl("delete statefulsets,deployments,jobs --all").succeeds();
    }
}
