package io.quorate.agent.api;

/** What a node may put in the way of a client. Each is up only if it is up on all of the node's client ports. */
public enum Barrier {
    TLS("takes plaintext"),
    CERTIFICATE("needs no client certificate"),
    AUTHENTICATION("enforces no authentication"),
    IDENTITY("takes any made-up digest password for authentication"),
    SASL("does not require SASL"),
    ACLS("skips ACLs");

    private final String absence;

    Barrier(String absence) {
        this.absence = absence;
    }

    /** What a node without it does, as a clause without its subject. */
    public String absence() {
        return absence;
    }
}
