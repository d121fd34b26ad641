package io.quorate.cli.kube;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerPort;
import io.fabric8.kubernetes.api.model.DeleteOptions;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.PodIP;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.PodStatus;
import io.fabric8.kubernetes.api.model.Preconditions;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.api.model.apps.StatefulSetSpec;
import io.fabric8.kubernetes.api.model.policy.v1.Eviction;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.quorate.cli.operation.Pod;
import io.quorate.cli.output.CliException;
import java.net.ConnectException;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.net.ssl.SSLHandshakeException;
import org.jspecify.annotations.Nullable;

/** The API server, through fabric8's client. */
final class KubeApi implements Kubernetes, AutoCloseable {
    private static final List<String> CLIENT_PORT_NAMES = List.of("client", "tcp-client", "client-tls");
    private static final int CLIENT_PORT = 2181;

    private final KubernetesClient client;
    private final String namespace;

    KubeApi(Config config, @Nullable String namespace) {
        // An eviction that the library sent again later would not have passed the gate.
        config.setRequestRetryBackoffLimit(0);
        // The API server hangs up on an HTTP/2 caller that it does not know, and its answer is lost.
        config.setHttp2Disable(true);
        config.setRequestTimeout((int) TIMEOUT.toMillis());
        this.namespace = namespace != null ? namespace : requireNonNullElse(config.getNamespace(), "default");
        client = new KubernetesClientBuilder().withConfig(config).build();
    }

    /** Finds the cluster as kubectl does. Nothing is dialled unless a kubeconfig or a pod's environment names it. */
    static KubeApi find(@Nullable String context, @Nullable String namespace) {
        try {
            return new KubeApi(configuration(context), namespace);
        } catch (CliException e) {
            throw e;
        } catch (RuntimeException e) {
            // A parser's message would quote the file, which holds credentials.
            throw CliException.usage("the kubeconfig, or a file that it names, cannot be used")
                    .advise("To find the mistake: kubectl version");
        }
    }

    private static Config configuration(@Nullable String context) {
        Config config = Config.autoConfigure(context);
        // The library would fall back on the current context, which may be another cluster.
        if (context != null
                && (config.getCurrentContext() == null
                        || !context.equals(config.getCurrentContext().getName()))) {
            throw CliException.usage("the kubeconfig has no context named '" + context + "'")
                    .advise("For the list: kubectl config get-contexts");
        }
        if (config.getMasterUrl().equals(Config.DEFAULT_MASTER_URL + "/")) {
            throw CliException.usage("no Kubernetes cluster was named")
                    .advise("Run the command in a pod, or set KUBECONFIG to a file that has a current context.");
        }
        return config;
    }

    @Override
    public Workload workload(String name) {
        StatefulSet set = call(
                "read StatefulSet " + name,
                () -> client.apps()
                        .statefulSets()
                        .inNamespace(namespace)
                        .withName(name)
                        .get());
        if (set == null) {
            throw CliException.usage("there is no StatefulSet " + name + " in namespace " + namespace)
                    .advise("Give --namespace. For the list: kubectl get statefulsets --all-namespaces");
        }
        StatefulSetSpec spec = set.getSpec();
        PodSpec template = spec.getTemplate().getSpec();
        boolean seen = Objects.equals(
                set.getStatus().getObservedGeneration(), set.getMetadata().getGeneration());
        return new Workload(
                name,
                namespace,
                set.getMetadata().getUid(),
                requireNonNullElse(spec.getServiceName(), ""),
                spec.getSelector().getMatchLabels(),
                spec.getOrdinals() == null
                        ? 0
                        : requireNonNullElse(spec.getOrdinals().getStart(), 0),
                spec.getReplicas(),
                seen ? set.getStatus().getUpdateRevision() : null,
                "OnDelete".equals(spec.getUpdateStrategy().getType()),
                !"Parallel".equals(spec.getPodManagementPolicy()),
                !spec.getVolumeClaimTemplates().isEmpty(),
                template.getTerminationGracePeriodSeconds(),
                clientPort(template));
    }

    private static int clientPort(PodSpec template) {
        return template.getContainers().stream()
                .map(Container::getPorts)
                .flatMap(List::stream)
                .filter(port -> CLIENT_PORT_NAMES.contains(String.valueOf(port.getName())))
                .min(Comparator.comparing(port -> CLIENT_PORT_NAMES.indexOf(port.getName())))
                .map(ContainerPort::getContainerPort)
                .orElse(CLIENT_PORT);
    }

    @Override
    public List<Pod> pods(Workload workload) {
        return call(
                        "list the pods",
                        () -> client.pods()
                                .inNamespace(namespace)
                                .withLabels(workload.selector())
                                .list())
                .getItems()
                .stream()
                .filter(pod -> pod.getMetadata().getOwnerReferences().stream()
                        .anyMatch(owner -> owner.getUid().equals(workload.uid())))
                .map(pod -> pod(pod.getMetadata(), pod.getStatus()))
                .toList();
    }

    private static Pod pod(ObjectMeta metadata, PodStatus status) {
        Stream<String> containers = Stream.concat(
                        status.getInitContainerStatuses().stream(), status.getContainerStatuses().stream())
                .filter(container ->
                        container.getState() != null && container.getState().getWaiting() != null)
                .map(container -> container.getState().getWaiting().getReason());
        Stream<String> scheduling = status.getConditions().stream()
                .filter(condition -> condition.getType().equals("PodScheduled"))
                .map(condition -> condition.getReason());
        return new Pod(
                metadata.getName(),
                metadata.getUid(),
                metadata.getResourceVersion(),
                metadata.getLabels().getOrDefault("controller-revision-hash", ""),
                status.getPodIPs().stream().map(PodIP::getIp).toList(),
                status.getConditions().stream()
                        .anyMatch(condition -> condition.getType().equals("Ready")
                                && condition.getStatus().equals("True")),
                status.getContainerStatuses().stream()
                        .anyMatch(container -> container.getState() != null
                                && container.getState().getRunning() != null),
                metadata.getDeletionTimestamp() != null,
                Stream.concat(containers, scheduling)
                        .filter(Objects::nonNull)
                        .findFirst()
                        .orElse(null));
    }

    @Override
    public void evict(Pod pod, boolean rehearsal) {
        Eviction eviction = new Eviction();
        eviction.setMetadata(new ObjectMeta());
        eviction.getMetadata().setName(pod.name());
        eviction.setDeleteOptions(only(new Preconditions(null, pod.uid()), rehearsal));
        call("evict pod " + pod.name(), () -> client.raw(path(pod) + "/eviction", "POST", eviction));
    }

    @Override
    public void delete(Pod pod, boolean rehearsal) {
        DeleteOptions options = only(new Preconditions(pod.version(), pod.uid()), rehearsal);
        call("delete pod " + pod.name(), () -> client.raw(path(pod), "DELETE", options));
    }

    private static DeleteOptions only(Preconditions preconditions, boolean rehearsal) {
        DeleteOptions options = new DeleteOptions();
        options.setPreconditions(preconditions);
        options.setDryRun(rehearsal ? List.of("All") : List.of());
        return options;
    }

    private String path(Pod pod) {
        return "/api/v1/namespaces/" + namespace + "/pods/" + pod.name();
    }

    @Override
    public void scale(Workload workload, int replicas, boolean rehearsal) {
        Map<String, Object> scale = Map.of(
                "apiVersion",
                "autoscaling/v1",
                "kind",
                "Scale",
                "metadata",
                Map.of("name", workload.name(), "uid", workload.uid()),
                "spec",
                Map.of("replicas", replicas));
        String path = "/apis/apps/v1/namespaces/" + namespace + "/statefulsets/" + workload.name()
                + "/scale?fieldManager=quorate" + (rehearsal ? "&dryRun=All" : "");
        call("scale StatefulSet " + workload.name(), () -> client.raw(path, "PUT", scale));
    }

    private <T> T call(String what, Supplier<T> request) {
        try {
            return request.get();
        } catch (KubernetesClientException e) {
            int status = Math.max(0, e.getCode());
            String why = status > 0 && e.getStatus() != null ? e.getStatus().getMessage() : withoutAnswer(e);
            String message = "cannot " + what + ": " + why;
            throw new Trouble(
                    status,
                    switch (status) {
                        case 401 ->
                            CliException.usage(message).advise("The API server does not accept these credentials.");
                        case 403 ->
                            CliException.usage(message).advise("docs/kubernetes.md lists the rights that it needs.");
                        default -> CliException.failed(message);
                    });
        }
    }

    private String withoutAnswer(Throwable failure) {
        Throwable cause = failure.getCause();
        if (failure instanceof ConnectException) {
            return "no connection to " + client.getMasterUrl();
        }
        if (failure instanceof SSLHandshakeException) {
            return "TLS with " + client.getMasterUrl() + " failed (" + failure.getMessage() + ")";
        }
        return cause != null
                ? withoutAnswer(cause)
                : "no answer from " + client.getMasterUrl() + " ("
                        + requireNonNullElse(
                                failure.getMessage(), failure.getClass().getSimpleName()) + ")";
    }

    @Override
    public void close() {
        client.close();
    }
}
