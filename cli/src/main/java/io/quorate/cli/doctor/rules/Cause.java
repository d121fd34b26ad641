package io.quorate.cli.doctor.rules;

/** What a finding says is wrong, and what to do about it. */
public enum Cause {
    GC_PAUSE("Give the node a heap of at least twice its live data, and G1 or ZGC; `quorate diag gc` has the figures."
            + " A restart alone reloads the same data, and the pauses return."),
    PROCESS_STALL(
            "Look at the host, not at ZooKeeper: a paused or migrating VM, CPU limits, swap, a debugger or SIGSTOP."
                    + " Restarting the other nodes will not help."),
    SLOW_FSYNC(
            "Put dataLogDir on a device of its own and find what else writes to it; `quorate diag fsync` has the"
                    + " figures. A restart makes this worse, as it writes a snapshot to the same disk. Do not set forceSync=no."),
    DISK_FULL("Free space first, and start the node only then: a restart on a full disk fails again. Never delete the"
            + " newest snapshot or the logs after it; set autopurge.purgeInterval."),
    ELECTION_PORT_BLOCKED("Open the election port to all members, or correct the address that it is bound to, and check"
            + " with `quorate probe`. Until then restart no node: each election needs this port."),
    QUORUM_PORT_BLOCKED("Open the quorum port to all members, and check with `quorate probe`. Until then restart no"
            + " node: if this one wins the election, nobody can follow it."),
    UNRESOLVED_HOST("Repair DNS or the server line, and check with `quorate probe`. Until then restart no node: links"
            + " that are up need no lookup, but new ones do."),
    TLS_FAILED("Compare sslQuorum, the trust stores and the names in the certificates on both nodes. Until then restart"
            + " no node: links that are up need no handshake, but new ones do."),
    PARTITION("Look at the network between the nodes at these times: switches, firewalls, routes. The nodes rejoin by"
            + " themselves, and restarting one of the majority would cost the quorum."),
    FLAKY_LINK("Look for packet loss, or a proxy or firewall that resets connections; `quorate probe --count 20`"
            + " measures the link. Restarts will not help."),
    INIT_LIMIT(
            "Raise initLimit on all nodes until a whole snapshot fits into it, or copy a recent snapshot to the node."
                    + " Restarting it only begins the transfer again, and restarting another costs a voter."),
    CONFIG_MISMATCH(
            "Make the files agree, and give each node its own myid; `quorate config check` compares them. Keep the"
                    + " file of the nodes with the newest history, as `quorate inspect verify DATADIR` shows it, and restart only the"
                    + " corrected ones, one at a time."),
    RECONNECT_STORM("Find the application with `quorate diag clients`; it should keep one session and back off between"
            + " attempts. A restart makes this worse, as it sends every client of that node to the others at once."),
    TWO_LEADERS(
            "Stop the clients' writes and back up both sides before anything else. Restart nothing yet: the side that"
                    + " loses the next election loses its writes. Decide from the backups which side to keep, stop the other, and"
                    + " bring its nodes back empty and one at a time."),
    SECOND_ENSEMBLE("Stop the nodes that serve, and change nothing on those that hold the history."),
    FOREIGN_HISTORY(
            "Wipe nothing yet. Check that dataDir and the server lines are this cluster's, and compare both sides with"
                    + " `quorate inspect verify DATADIR`. Only if the node's data is not wanted, stop it, move its version-2 folders"
                    + " aside and start it."),
    EMPTY_NODE(
            "Start every other voter, and the node copies their history. If its disk was only not mounted, stop it and"
                    + " mount it. If the others are lost for good, accept that with `quorate recover`."),
    REPLICAS_DIFFER(
            "Start any voter that is down, and see the differences with `quorate consistency`. Wipe no node until you know which is right: an emptied node copies the leader."),
    REPLICA_ASTRAY(
            "The node heals itself, and keeps its old files in set-aside. Compare them with `quorate inspect diff`, and find out what changed them; if nothing did, test its memory."),
    OUT_OF_MEMORY("Raise -Xmx to at least twice the live data before starting it again, or it fails the same way;"
            + " `quorate du /` shows what grew."),
    FATAL_ERROR("Read the node's log at that time, and run `quorate inspect verify` on its data before starting it."),
    DAMAGED_FILES(
            "Keep the files, and do not start the node on an empty directory. `quorate inspect verify DATADIR` names"
                    + " the damage, and `quorate inspect repair DATADIR -s HEALTHY_NODE` mends it; it empties the node only if a"
                    + " quorum that is not behind it serves. If most nodes are damaged, use `quorate recover`."),
    DISK_ERROR("Look in the kernel's log, and mend or remount the volume. Then run `quorate inspect verify DATADIR`"
            + " before starting the node."),
    NO_PERMISSION("Give the server's user the path that the error names, with `chown -R`, or in Kubernetes with"
            + " securityContext.fsGroup. Then start the node; its data is not at fault."),
    BAD_CONFIG("Correct what the error names, check the file with `quorate config check ZOO_CFG`, and start the node."),
    BIND_FAILED("Find what holds the port with `ss -ltnp`, and end it or give this node another port. Then start the"
            + " node; its data is not at fault."),
    RESOURCE_LIMIT("Raise the limit that the error names, and restart the node."),
    JUTE_MAXBUFFER("Raise -Djute.maxbuffer on every server, and restart this node first. Delete no file: the record is"
            + " sound, and a copy from the leader would hold it too."),
    DIGEST_MISMATCH("Compare the replicas with `quorate consistency`. Wipe no node until you know which is right: an"
            + " emptied node copies the leader."),
    LEADER_BEHIND(
            "Do not wipe the node that refuses its leader: it may hold the only copy of the newer history. Stop the"
                    + " clients' writes, back up every node, and rank their histories with `quorate recover --dry-run`."),
    SASL_FAILED("Give the QuorumLearner section of each node's JAAS file a user and password that the QuorumServer"
            + " section of every other node lists, and make quorum.auth.* agree. Restart only the corrected node."),
    NODE_CRASHED("Look in the kernel's log for the OOM killer, and in the supervisor's for a SIGKILL."),
    CANNOT_ASK("Give each node's client address in -s, or --admin-port, and run doctor again. Restart nothing on this"
            + " evidence."),
    NODE_DOWN("Find out from its log why it ended, and start it. Stop no other node until it is back."),
    NO_QUORUM("Start the voters that are down, and restart none that runs. Use `quorate can-stop` or `quorate restart"
            + " --rolling` for maintenance; `quorate recover` is for voters that are lost for good."),
    NO_COMMITS(
            "Writes wait for the log disks of the leader and of a quorum. Look at those with `quorate diag fsync` or iostat, and at the links with `quorate probe`. Restart nothing until the disks answer."),
    UNKNOWN(
            "Collect from every node the server log, the GC log (-Xlog:gc*:file=gc.log:time,uptime) and zoo.cfg, a folder"
                    + " for each, and run `quorate doctor --from`. Restart nothing on this evidence."),
    SYNC_LIMIT_TIGHT("Remove the delay, or raise syncLimit on all nodes to cover three times the longest one."),
    KEEPS_PAUSING("Find what stops the node with `quorate diag gc` and `quorate timeline`. It is chosen to lead again"
            + " once it has had fewer than three long pauses in ten minutes."),
    SNAPSHOT_TOO_LARGE("Raise initLimit on all nodes before a node has to be replaced, or delete data."),
    TREE_FULL(
            "Find what grew with `quorate du /`, and delete it; reads, deletes and sessions still work. Or raise -Xmx, on this node first, one node at a time. A restart alone frees nothing."),
    HEAP_FILLING("Raise -Xmx to twice what collections leave, one node at a time; `quorate du /` shows what grew."),
    ZXID_ROLLOVER(
            "The epoch ends with an election. `quorate leader transfer` starts a new one at a time of your choice."),
    DISK_SPACE("Free space or enlarge the volume, and set autopurge.purgeInterval."),
    PURGE_OFF(
            "Set autopurge.purgeInterval=1 and autopurge.snapRetainCount, unless a job of your own removes old files."),
    FORCE_SYNC_OFF("Remove forceSync=no. If syncs are too slow, give dataLogDir a device of its own."),
    SHORT_SESSION_TIMEOUT("Raise the clients' session timeout, and maxSessionTimeout if it caps them."),
    CONNECTION_LIMIT("Find the client with `quorate diag clients`; raise maxClientCnxns if its connections are meant."),
    CLIENT_REFUSED("Correct the client that the error names. The servers need no restart."),
    OVERLOAD(
            "See who sends the load with `quorate hot --by identity` and `quorate hot --by subtree`, and put a limit on it."
                    + " If the load is meant, add observers to serve the reads. A restart only moves it to another node."),
    HOT_CLIENT("If that load is not meant, `quorate session list` finds the session."),
    LARGE_ZNODE(
            "Shrink the znode, or spread the children over more parents, while clients can still read them: past"
                    + " jute.maxbuffer each attempt costs a client its connection. Otherwise raise it on every client and server."),
    LAX_NODE(
            "If it is no member, stop it, and write its files anew with `quorate init --join`. If it is one, give it its"
                    + " peers' settings, which `quorate config diff` compares, and restart it. Then look for what strangers wrote."),
    CERTIFICATE_EXPIRY("Replace the certificate, one node at a time."),
    EVEN_VOTERS("Add a voter, or make one an observer with `quorate member demote`.");

    final String remedy;

    Cause(String remedy) {
        this.remedy = remedy;
    }

    /** False for what stands only between a node and its clients. */
    boolean keepsNodesOut() {
        return this != CANNOT_ASK
                && this != CONNECTION_LIMIT
                && this != CLIENT_REFUSED
                && this != TREE_FULL
                && this != LAX_NODE;
    }

    /** Whether it only says what is missing, and so ranks after anything that says why. */
    boolean symptom() {
        return this == NODE_DOWN || this == NO_QUORUM || this == NO_COMMITS || this == UNKNOWN || this == CANNOT_ASK;
    }
}
