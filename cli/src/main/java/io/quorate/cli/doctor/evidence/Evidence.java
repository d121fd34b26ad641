package io.quorate.cli.doctor.evidence;

import io.quorate.agent.api.ShutPort;
import io.quorate.agent.api.probe.ProbeLink;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Everything that the rules may look at.
 *
 * @param sinceMillis trouble that was over before this is not reported
 * @param endMillis when a live cluster was asked, or the last moment in the logs
 * @param maintenance the node that a planned operation has stopped
 * @param unseen in words, what could not be seen and how to make it visible
 * @param commitsStalled the cluster had a leader and a quorum, and yet did not commit a probe
 * @param shutPorts the client ports that would not answer the host that asked
 * @param demands what clients ask of each node that serves
 */
public record Evidence(
        boolean live,
        long sinceMillis,
        long endMillis,
        List<NodeEvidence> nodes,
        List<ProbeLink> links,
        @Nullable Long maintenance,
        List<String> unseen,
        boolean commitsStalled,
        List<ShutPort> shutPorts,
        List<Demand> demands,
        List<Laxity> laxities) {

    /** Of a cluster in which no node was found to be laxer than its peers. */
    public Evidence(
            boolean live,
            long sinceMillis,
            long endMillis,
            List<NodeEvidence> nodes,
            List<ProbeLink> links,
            @Nullable Long maintenance,
            List<String> unseen,
            boolean commitsStalled,
            List<ShutPort> shutPorts,
            List<Demand> demands) {
        this(
                live,
                sinceMillis,
                endMillis,
                nodes,
                links,
                maintenance,
                unseen,
                commitsStalled,
                shutPorts,
                demands,
                List.of());
    }

    /** Of a cluster at which no port was found shut, and of whose clients' demands nothing is known. */
    public Evidence(
            boolean live,
            long sinceMillis,
            long endMillis,
            List<NodeEvidence> nodes,
            List<ProbeLink> links,
            @Nullable Long maintenance,
            List<String> unseen,
            boolean commitsStalled) {
        this(live, sinceMillis, endMillis, nodes, links, maintenance, unseen, commitsStalled, List.of(), List.of());
    }

    public Evidence {
        nodes = List.copyOf(nodes);
        links = List.copyOf(links);
        unseen = List.copyOf(unseen);
        // An older bundle is read with these fields null.
        shutPorts = shutPorts == null ? List.of() : List.copyOf(shutPorts);
        demands = demands == null ? List.of() : List.copyOf(demands);
        laxities = laxities == null ? List.of() : List.copyOf(laxities);
    }

    public Evidence since(long millis) {
        return new Evidence(
                live,
                millis,
                endMillis,
                nodes,
                links,
                maintenance,
                unseen,
                commitsStalled,
                shutPorts,
                demands,
                laxities);
    }

    /** What may leave the operator's hands: the same without the names of znodes and identities. */
    public Evidence withoutNames() {
        List<Demand> nameless = demands.stream().map(Demand::withoutNames).toList();
        List<NodeEvidence> unquoted =
                nodes.stream().map(Shareable::withoutUnknownWords).toList();
        return new Evidence(
                live,
                sinceMillis,
                endMillis,
                unquoted,
                links,
                maintenance,
                unseen,
                commitsStalled,
                shutPorts,
                nameless,
                laxities);
    }
}
