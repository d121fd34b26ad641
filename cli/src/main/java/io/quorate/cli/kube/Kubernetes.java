package io.quorate.cli.kube;

import io.quorate.cli.operation.Pod;
import io.quorate.cli.output.CliException;
import java.time.Duration;
import java.util.List;

/** The few calls that the commands make, in one namespace. A rehearsal only finds out whether a call would be allowed. */
public interface Kubernetes {
    /** How long a call may take, and so how late one that got no answer may take effect. */
    Duration TIMEOUT = Duration.ofSeconds(10);

    /** A call that failed. The status is HTTP's, or 0 if no answer came. */
    final class Trouble extends CliException {
        public static final int NOT_FOUND = 404;
        public static final int CONFLICT = 409;
        public static final int NO_BUDGET = 429;

        private final int status;

        public Trouble(int status, CliException words) {
            super(words.exitCode(), words.getMessage(), words.advice());
            this.status = status;
        }

        int status() {
            return status;
        }

        /** Whether the API server was away or overloaded, as during its own upgrade. */
        boolean mayPass() {
            return status == 0 || status == NO_BUDGET || status >= 500;
        }

        /** Whether the pod was no longer as it had been seen. */
        boolean overtaken() {
            return status == NOT_FOUND || status == CONFLICT;
        }
    }

    Workload workload(String name);

    List<Pod> pods(Workload workload);

    /** Takes this pod away if its disruption budget allows, and never a successor of the same name. */
    void evict(Pod pod, boolean rehearsal);

    /** Takes this pod away whatever the budget says, unless it has changed since it was seen, as by becoming ready. */
    void delete(Pod pod, boolean rehearsal);

    void scale(Workload workload, int replicas, boolean rehearsal);
}
