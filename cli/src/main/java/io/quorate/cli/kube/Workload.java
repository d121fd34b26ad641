package io.quorate.cli.kube;

import io.quorate.cli.operation.Pod;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A StatefulSet at one moment.
 *
 * @param service the headless service that gives its pods their host names
 * @param revision that of its present template; null until its controller has seen that template
 * @param onDelete whether Kubernetes leaves outdated pods alone
 * @param ordered whether Kubernetes makes a pod only once all before it are ready
 * @param keepsData whether its pods have volumes that outlast them
 */
public record Workload(
        String name,
        String namespace,
        String uid,
        String service,
        Map<String, String> selector,
        int firstOrdinal,
        int replicas,
        @Nullable String revision,
        boolean onDelete,
        boolean ordered,
        boolean keepsData,
        long graceSeconds,
        int clientPort) {

    String podName(int index) {
        return name + "-" + (firstOrdinal + index);
    }

    /** The place of one of its pods, from 0. */
    int index(String podName) {
        return Integer.parseInt(podName.substring(name.length() + 1)) - firstOrdinal;
    }

    boolean outdated(Pod pod) {
        return !pod.revision().equals(revision);
    }

    String connectString() {
        List<String> addresses = IntStream.range(0, replicas)
                .mapToObj(index -> podName(index) + "." + service + "." + namespace + ".svc:" + clientPort)
                .toList();
        return String.join(",", addresses);
    }

    /** The start of a kubectl command in its namespace. */
    String kubectl() {
        return "kubectl -n " + namespace;
    }
}
