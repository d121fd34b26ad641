package io.quorate.cli.cluster;

import org.jspecify.annotations.Nullable;

/**
 * What shows which process answers for a node. Each part is null where it is not known.
 *
 * <p>Apache's counters and its uptime are not here, because {@code srst} or an election restarts every one of them.
 *
 * @param startId what a Quorate node draws at random when it starts
 * @param software the implementation and version, which no running process can change
 * @param hostProcess the pid and start time of the server that owns the client port, if that is on this host
 * @param mark what {@link Cluster#mark} has left in an Apache server's memory; {@link #UNMARKED} in a new process
 * @param pod the uid of its Kubernetes pod, which is known even while the node is down
 */
public record ProcessEvidence(
        @Nullable String startId,
        @Nullable String software,
        @Nullable String hostProcess,
        @Nullable Long mark,
        @Nullable String pod) {
    public static final ProcessEvidence NONE = new ProcessEvidence(null, null, null, null);
    public static final long UNMARKED = 0;

    /** What an operator can do about an Apache node for which {@link #provesRestarts} stays false. */
    public static final String WHAT_TO_ENABLE = "Give --admin-port, or add gtmk and stmk to the node's"
            + " 4lw.commands.whitelist, or run the command on the node's host as the node's user.";

    public ProcessEvidence(
            @Nullable String startId, @Nullable String software, @Nullable String hostProcess, @Nullable Long mark) {
        this(startId, software, hostProcess, mark, null);
    }

    public ProcessEvidence inPod(String uid) {
        return new ProcessEvidence(startId, software, hostProcess, mark, uid);
    }

    /** What two sightings of one node prove. */
    public enum Comparison {
        SAME,
        REPLACED,
        UNKNOWN
    }

    /** Whether a successor that runs the very same software would be told from this process. */
    public boolean provesRestarts() {
        return startId != null || hostProcess != null || marked() || pod != null;
    }

    public Comparison compare(ProcessEvidence later) {
        // A container may start again inside a pod that has yet to be replaced.
        if (pod != null && later.pod != null) {
            return sameIf(pod.equals(later.pod));
        }
        if (startId != null && later.startId != null) {
            return sameIf(startId.equals(later.startId));
        }
        if (software != null && later.software != null && !software.equals(later.software)) {
            return Comparison.REPLACED;
        }
        if (hostProcess != null && later.hostProcess != null) {
            return sameIf(hostProcess.equals(later.hostProcess));
        }
        return marked() && later.mark != null ? sameIf(later.mark.equals(mark)) : Comparison.UNKNOWN;
    }

    private boolean marked() {
        return mark != null && mark != UNMARKED;
    }

    private static Comparison sameIf(boolean same) {
        return same ? Comparison.SAME : Comparison.REPLACED;
    }
}
