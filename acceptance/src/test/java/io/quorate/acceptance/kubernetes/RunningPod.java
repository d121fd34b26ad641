package io.quorate.acceptance.kubernetes;

import com.fasterxml.jackson.databind.JsonNode;
import io.quorate.acceptance.harness.Child;
import io.quorate.acceptance.harness.Unchecked;
import io.quorate.acceptance.image.Container;
import io.quorate.acceptance.image.Image;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** One pod, from its binding to its deletion, on a thread of its own. */
final class RunningPod {
    private static final long TURN_MILLIS = 100;
    private static final long BACK_OFF_MILLIS = 5000;

    final String namespace;
    final String name;
    final String uid;
    final String node;
    private final Kubelet kubelet;
    private final JsonNode pod;
    private final JsonNode spec;
    private final Path folder;
    private final PodNetwork.Sandbox sandbox;
    private final CountDownLatch deleted = new CountDownLatch(1);
    private volatile Container container;
    private volatile Child child;
    private volatile boolean ready;
    private final AtomicInteger restarts = new AtomicInteger();

    RunningPod(Kubelet kubelet, JsonNode pod, Path folder, PodNetwork.Sandbox sandbox) {
        this.kubelet = kubelet;
        this.pod = pod;
        this.folder = folder;
        this.sandbox = sandbox;
        spec = pod.at("/spec/containers/0");
        namespace = pod.at("/metadata/namespace").asText();
        name = pod.at("/metadata/name").asText();
        uid = pod.at("/metadata/uid").asText();
        node = pod.at("/spec/nodeName").asText();
    }

    String address() {
        return sandbox.address();
    }

    /** Null while its container does not run. */
    Process process() {
        Child now = child;
        return now != null && now.process().isAlive() ? now.process() : null;
    }

    /** That of its latest container, which may have ended. */
    Process lastProcess() {
        return child.process();
    }

    boolean ready() {
        return ready && !terminating();
    }

    boolean terminating() {
        return deleted.getCount() == 0;
    }

    int restarts() {
        return restarts.get();
    }

    String log() {
        Path log = folder.resolve("log");
        return Files.exists(log) ? Unchecked.get(() -> Files.readString(log)) : "";
    }

    /** As {@code kubectl exec}. */
    String exec(String... command) {
        return Child.output(container.exec(child.process(), List.of(command)));
    }

    void delete() {
        deleted.countDown();
    }

    void run() throws Exception {
        Path hosts = folder.resolve("hosts");
        try (sandbox) {
            String subdomain = pod.at("/spec/subdomain").asText();
            String full = subdomain.isEmpty() ? "" : name + "." + subdomain + "." + namespace + ".svc.cluster.local\t";
            kubelet.names.serve(hosts, namespace, address() + "\t" + full + name);
            Image image = kubelet.image(spec.path("image").asText());
            report("Pending", waiting(image == null ? "ImagePullBackOff" : "ContainerCreating"));
            while (image == null || kubelet.holds(this)) {
                if (deleted.await(TURN_MILLIS, TimeUnit.MILLISECONDS)) {
                    break;
                }
            }
            int status = terminating() ? 1 : runContainers(image, hosts);
            report(status == 0 ? "Succeeded" : "Failed", Map.of("terminated", Map.of("exitCode", status)));
        } finally {
            kubelet.names.forget(hosts);
        }
        deleted.await();
        kubelet.plane.send("DELETE", path(), Map.of("gracePeriodSeconds", 0, "preconditions", Map.of("uid", uid)));
    }

    private int runContainers(Image image, Path hosts) throws Exception {
        Containers containers = new Containers(kubelet.plane, pod, folder);
        // Nothing listens there, so a name that is not in the hosts file fails at once.
        Path resolver = Files.writeString(folder.resolve("resolv.conf"), "nameserver 127.0.0.1\n");
        while (true) {
            container = containers
                    .next(image, name)
                    .network(sandbox.path())
                    .mountReadOnly(hosts, "/etc/hosts")
                    .mountReadOnly(resolver, "/etc/resolv.conf");
            int status = runContainer();
            if (terminating() || pod.at("/spec/restartPolicy").asText().equals("Never")) {
                return status;
            }
            restarts.incrementAndGet();
            report("Running", waiting("CrashLoopBackOff"));
            if (deleted.await(BACK_OFF_MILLIS * restarts(), TimeUnit.MILLISECONDS)) {
                return status;
            }
        }
    }

    private int runContainer() throws InterruptedException {
        try (Child started = new Child(container
                .process()
                .redirectErrorStream(true)
                .redirectOutput(
                        ProcessBuilder.Redirect.appendTo(folder.resolve("log").toFile())))) {
            child = started;
            Process process = started.process();
            probeWhileItRuns(process);
            kubelet.stopping(this);
            process.children().forEach(ProcessHandle::destroy);
            long grace = pod.at("/spec/terminationGracePeriodSeconds").asLong();
            if (!process.waitFor(grace, TimeUnit.SECONDS)) {
                throw new AssertionError(name + " did not stop within its grace period");
            }
            return process.exitValue();
        } finally {
            ready = false;
        }
    }

    private void probeWhileItRuns(Process process) throws InterruptedException {
        Map<String, Object> running = Map.of("running", Map.of());
        report("Running", running);
        Probe startup = new Probe(spec.path("startupProbe"), this::attempt);
        Probe liveness = new Probe(spec.path("livenessProbe"), this::attempt);
        Probe readiness = new Probe(spec.path("readinessProbe"), this::attempt);
        boolean started = false;
        while (process.isAlive() && !startup.failed() && !liveness.failed()) {
            started = started || startup.passes();
            if (started) {
                liveness.passes();
                if (ready != readiness.passes()) {
                    ready = !ready;
                    report("Running", running);
                }
            }
            if (deleted.await(TURN_MILLIS, TimeUnit.MILLISECONDS)) {
                return;
            }
        }
    }

    private boolean attempt(JsonNode probe) {
        int timeoutMillis = probe.path("timeoutSeconds").asInt() * 1000;
        if (probe.has("exec")) {
            ProcessBuilder command = container
                    .exec(child.process(), Containers.words(probe.at("/exec/command"), Map.of()))
                    .redirectErrorStream(true)
                    .redirectOutput(ProcessBuilder.Redirect.DISCARD);
            try (Child run = new Child(command)) {
                return Unchecked.get(() -> run.process().waitFor(timeoutMillis, TimeUnit.MILLISECONDS))
                        && run.process().exitValue() == 0;
            }
        }
        JsonNode get = probe.required("httpGet");
        try {
            HttpURLConnection call = (HttpURLConnection) URI.create("http://" + address() + ":" + port(get.path("port"))
                            + get.path("path").asText())
                    .toURL()
                    .openConnection(Proxy.NO_PROXY);
            call.setConnectTimeout(timeoutMillis);
            call.setReadTimeout(timeoutMillis);
            int status = call.getResponseCode();
            call.disconnect();
            return status >= 200 && status < 400;
        } catch (IOException e) {
            return false;
        }
    }

    private int port(JsonNode nameOrNumber) {
        for (JsonNode port : spec.path("ports")) {
            if (port.path("name").equals(nameOrNumber)) {
                return port.path("containerPort").asInt();
            }
        }
        return nameOrNumber.asInt();
    }

    private static Map<String, Object> waiting(String reason) {
        return Map.of("waiting", Map.of("reason", reason));
    }

    private void report(String phase, Map<String, Object> state) {
        Map<String, Object> status = Map.of(
                "phase", phase,
                "podIP", address(),
                "podIPs", List.of(Map.of("ip", address())),
                "conditions", List.of(Map.of("type", "Ready", "status", ready ? "True" : "False")),
                "containerStatuses",
                        List.of(Map.of(
                                "name",
                                spec.path("name"),
                                "ready",
                                ready,
                                "restartCount",
                                restarts(),
                                "state",
                                state)));
        JsonNode answer = kubelet.plane.send(
                "PATCH", path() + "/status", Map.of("metadata", Map.of("uid", uid), "status", status));
        if (answer.has("code") && answer.path("code").asInt() != 404 && !terminating()) {
            throw new AssertionError(answer.path("message").asText());
        }
    }

    String path() {
        return "/api/v1/namespaces/" + namespace + "/pods/" + name;
    }
}
