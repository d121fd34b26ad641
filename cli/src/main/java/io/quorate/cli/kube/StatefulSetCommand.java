package io.quorate.cli.kube;

import io.quorate.agent.api.Deadline;
import io.quorate.cli.Command;
import io.quorate.cli.Invocation;
import io.quorate.cli.Options;
import io.quorate.cli.context.Setting;
import io.quorate.cli.output.CliException;
import io.quorate.cli.output.ExitCode;
import io.quorate.cli.output.Result;
import io.quorate.cli.runner.Engine;
import java.io.IOException;
import java.security.Security;
import java.time.Duration;
import java.util.EnumMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** What both commands share: finding the StatefulSet and its cluster, and trying again after a refusal. */
abstract class StatefulSetCommand implements Command.Changing {
    private static final String NAME = "[a-z0-9]([-a-z0-9.]{0,251}[a-z0-9])?";
    private static final long RETRY_MILLIS = 2000;
    static final long POLL_MILLIS = 500;

    /** No member answers. */
    static final class Unreachable extends CliException {
        private Unreachable(String message, String advice) {
            super(ExitCode.REFUSED, message, advice);
        }
    }

    @Parameters(paramLabel = "STATEFULSET", description = "Its name.")
    private String name = "";

    @Option(
            names = {"-n", "--namespace"},
            paramLabel = "NAME",
            description = "Its namespace (default: that of the kubeconfig's context, or of this pod).")
    private @Nullable String namespace;

    @Option(names = "--kube-context", paramLabel = "NAME", description = "The context of the kubeconfig.")
    private @Nullable String kubeContext;

    @Option(names = "--timeout", paramLabel = "TIME", description = "How long to wait for each pod (default 5m).")
    Duration timeout = Duration.ofMinutes(5);

    @Option(
            names = "--wait",
            paramLabel = "TIME",
            description = "Keep trying for this long while the command is refused, as in a cluster that is starting.")
    private Duration wait = Duration.ZERO;

    /** Null while nothing has been changed. */
    private @Nullable Deadline newPodsDue;

    void checkOptions() {}

    /** From now on a refusal is waited out for as long as a pod may take, and is then a failure. */
    final void noteChange() {
        newPodsDue = Deadline.after(timeout);
    }

    abstract Result run(Invocation invocation, Pods pods) throws IOException, InterruptedException;

    @Override
    public final Result run(Invocation invocation) throws IOException, InterruptedException {
        String bare = name.replaceFirst("^(sts|statefulsets?)(\\.apps)?/", "");
        if (!bare.matches(NAME) || (namespace != null && !namespace.matches(NAME))) {
            throw CliException.usage("'" + (bare.matches(NAME) ? namespace : name) + "' is not a Kubernetes name");
        }
        checkOptions();
        newPodsDue = null;
        // A new pod has its old name and a new address.
        Security.setProperty("networkaddress.cache.ttl", "0");
        Security.setProperty("networkaddress.cache.negative.ttl", "0");
        try (KubeApi api = KubeApi.find(kubeContext, namespace)) {
            Deadline deadline = Deadline.after(wait);
            for (String told = ""; ; Thread.sleep(RETRY_MILLIS)) {
                try {
                    return run(invocation, new Pods(api, settled(api, bare, deadline)));
                } catch (CliException refusal) {
                    if (refusal.exitCode() != ExitCode.REFUSED
                            || (newPodsDue == null ? deadline : newPodsDue).passed()) {
                        throw newPodsDue == null
                                ? refusal
                                : new CliException(ExitCode.FAILED, refusal.getMessage(), refusal.advice());
                    }
                    if (!told.equals(refusal.getMessage())) {
                        told = refusal.getMessage();
                        invocation.console().remark("waiting: ", told);
                    }
                }
            }
        }
    }

    /** Until the controller has seen a new template, every pod would look up to date. */
    private static Workload settled(KubeApi api, String name, Deadline patience) throws InterruptedException {
        for (Deadline deadline = Deadline.after(Kubernetes.TIMEOUT); ; Thread.sleep(POLL_MILLIS)) {
            try {
                Workload workload = api.workload(name);
                if (workload.revision() != null) {
                    return workload;
                }
            } catch (Kubernetes.Trouble e) {
                if (!e.mayPass() || patience.passed()) {
                    throw e;
                }
            }
            if (deadline.passed() && patience.passed()) {
                throw CliException.refused("Kubernetes has not yet acted on the last change to StatefulSet " + name);
            }
        }
    }

    /** The engine for the StatefulSet's own cluster, unless the options name the way to it. */
    static Engine engine(Invocation invocation, Pods pods, String command) throws IOException, InterruptedException {
        Workload workload = pods.workload();
        if (workload.replicas() == 0) {
            throw CliException.usage("StatefulSet " + workload.name() + " has no pods");
        }
        Options given = invocation.options();
        Map<Setting, String> settings = new EnumMap<>(Setting.class);
        settings.putAll(given.settings());
        if (!given.namesCluster()) {
            settings.put(Setting.SERVER, workload.connectString());
        }
        Options options =
                new Options(given.context(), settings, given.json(), given.yes(), given.dryRun(), given.debug());
        Engine engine;
        try {
            engine = new Engine(invocation.withOptions(options), "kube " + command, pods);
        } catch (CliException e) {
            throw e.exitCode() != ExitCode.FAILED
                    ? e
                    : new Unreachable(
                            e.getMessage(),
                            "The command must be able to reach the pods, so run it inside Kubernetes. To see whether they"
                                    + " run: " + workload.kubectl() + " get pods");
        }
        pods.requireSameCluster(engine.view());
        return engine;
    }
}
