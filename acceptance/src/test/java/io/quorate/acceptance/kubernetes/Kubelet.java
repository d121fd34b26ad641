package io.quorate.acceptance.kubernetes;

import com.fasterxml.jackson.databind.JsonNode;
import io.quorate.acceptance.harness.Harness;
import io.quorate.acceptance.harness.Unchecked;
import io.quorate.acceptance.image.Image;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * Stands in for the kubelets of six nodes. It runs each pod's own command and probes, in its image and in a network
 * namespace. It sets no limits on memory or CPU, and does not refresh mounted Secrets.
 */
final class Kubelet implements AutoCloseable {
    private static final int NODES = 6;
    private static final int DISKS = 24;
    private static final long POLL_MILLIS = 200;

    final ControlPlane plane;
    final Names names = new Names();
    private final PodNetwork network;
    private final Path folder;
    private final Image ours = Image.built();
    private final Map<String, RunningPod> present = new ConcurrentHashMap<>();
    private final List<RunningPod> all = new CopyOnWriteArrayList<>();
    private final List<Consumer<RunningPod>> witnesses = new CopyOnWriteArrayList<>();
    private final List<Throwable> faults = new CopyOnWriteArrayList<>();
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private volatile Predicate<RunningPod> held = pod -> false;

    Kubelet(Harness harness) throws Exception {
        folder = harness.folder();
        network = harness.own(new PodNetwork());
        plane = new ControlPlane(harness, network.gateway());
        for (int number = 0; number < NODES; number++) {
            Map<String, String> room = Map.of("cpu", "16", "memory", "64Gi", "pods", "100");
            String name = "node-" + number;
            plane.send(
                    "POST",
                    "/api/v1/nodes",
                    Map.of(
                            "metadata", Map.of("name", name, "labels", Map.of("kubernetes.io/hostname", name)),
                            "status", Map.of("capacity", room, "allocatable", room)));
        }
        for (int number = 0; number < DISKS; number++) {
            plane.send(
                    "POST",
                    "/api/v1/persistentvolumes",
                    Map.of(
                            "metadata", Map.of("name", "disk-" + number),
                            "spec",
                                    Map.of(
                                            "capacity", Map.of("storage", "100Gi"),
                                            "accessModes", List.of("ReadWriteOnce"),
                                            "hostPath", Map.of("path", folder + "/disk-" + number))));
        }
        harness.own(this);
        inBackground(() -> {
            while (true) {
                poll();
                Thread.sleep(POLL_MILLIS);
            }
        });
    }

    private void poll() throws Exception {
        Set<String> listed = new HashSet<>();
        for (JsonNode pod : plane.list("/api/v1/pods?fieldSelector=spec.nodeName!%3D")) {
            String uid = pod.at("/metadata/uid").asText();
            listed.add(uid);
            if (!present.containsKey(uid)) {
                RunningPod started =
                        new RunningPod(this, pod, Files.createDirectory(folder.resolve(uid)), network.attach());
                present.put(uid, started);
                all.add(started);
                inBackground(started::run);
            }
            if (pod.path("metadata").has("deletionTimestamp")) {
                present.get(uid).delete();
            }
        }
        present.values().stream().filter(pod -> !listed.contains(pod.uid)).forEach(RunningPod::delete);
        present.keySet().retainAll(listed);
        names.update(plane.list("/apis/discovery.k8s.io/v1/endpointslices"));
    }

    void inBackground(Unchecked.Step step) {
        threads.execute(() -> {
            try {
                step.run();
            } catch (Exception | AssertionError e) {
                if (!threads.isShutdown()) {
                    faults.add(e);
                    e.printStackTrace();
                }
            }
        });
    }

    /** What has gone wrong in the stand-in itself. */
    List<Throwable> faults() {
        return faults;
    }

    /** Null for one that cannot be pulled. Every tag of ours is the image under test. */
    Image image(String name) {
        return name.startsWith("quorate:") ? ours : name.startsWith("zookeeper:") ? Image.apache() : null;
    }

    /** Keeps new pods of this kind from starting, as a slow pull would. */
    void hold(Predicate<RunningPod> pods) {
        held = pods;
    }

    boolean holds(RunningPod pod) {
        return held.test(pod);
    }

    /** The witness is told of each container that has ended, or is about to get its signal. */
    void onStop(Consumer<RunningPod> witness) {
        witnesses.add(witness);
    }

    void stopping(RunningPod pod) {
        witnesses.forEach(witness -> witness.accept(pod));
    }

    /** The pods that exist now and whose names match, by name. */
    List<RunningPod> pods(String namespace, String pattern) {
        return present.values().stream()
                .filter(pod -> pod.namespace.equals(namespace) && pod.name.matches(pattern))
                .sorted(Comparator.comparing(pod -> pod.name))
                .toList();
    }

    /** All that ever existed, the oldest first. */
    List<RunningPod> history(String namespace) {
        return all.stream().filter(pod -> pod.namespace.equals(namespace)).toList();
    }

    @Override
    public void close() throws InterruptedException {
        threads.shutdownNow();
        threads.awaitTermination(1, TimeUnit.MINUTES);
    }
}
