package io.quorate.cli.operation;

/** How a node is restarted. The runner holds the text of each script, which stays out of the journal. */
public enum Means {
    /** An order to the node's agent. */
    AGENT,
    /** The operator's {@code --exec}. */
    EXEC,
    /** The operator's {@code --rollback}. */
    ROLLBACK,
    /** A playbook's script, which may restart its node any number of times, or not at all. */
    STEP,
    /** Kubernetes is asked to take the node's pod away, and makes a new one. */
    POD;

    public boolean scripted() {
        return this != AGENT && this != POD;
    }
}
