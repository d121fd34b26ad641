package io.quorate.cli.setup;

import static io.quorate.config.PropertiesFile.line;

import io.quorate.cli.output.CliException;
import io.quorate.membership.Endpoint;
import io.quorate.membership.Member;
import io.quorate.membership.Membership;
import io.quorate.membership.MembershipException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The files of a cluster that has never run, with every safeguard on that needs nothing of its clients. */
record NewCluster(List<Node> nodes) implements Blueprint {
    private static final int MAX_NODES = 255;
    private static final String SETTINGS = """
            tickTime=2000
            initLimit=10
            syncLimit=5
            maxClientCnxns=300
            autopurge.snapRetainCount=5
            autopurge.purgeInterval=1
            4lw.commands.whitelist=srvr,ruok,mntr,conf,isro

            # Members change with 'quorate member', which rewrites this file.
            reconfigEnabled=true
            standaloneEnabled=false
            """;

    /** The ports and directories that the operator may choose. */
    static final class Layout {
        @Option(names = "--client-port", paramLabel = "PORT", description = "Default: ${DEFAULT-VALUE}.")
        int clientPort = 2181;

        @Option(names = "--quorum-port", paramLabel = "PORT", description = "Default: ${DEFAULT-VALUE}.")
        int quorumPort = 2888;

        @Option(names = "--election-port", paramLabel = "PORT", description = "Default: ${DEFAULT-VALUE}.")
        int electionPort = 3888;

        @Option(names = "--agent-port", paramLabel = "PORT", description = "Default: ${DEFAULT-VALUE}.")
        int agentPort = 8080;

        @Option(names = "--config-dir", paramLabel = "DIR", description = "On each host. Default: ${DEFAULT-VALUE}.")
        Path configDir = Path.of("/etc/quorate");

        @Option(names = "--data-dir", paramLabel = "DIR", description = "On each host. Default: ${DEFAULT-VALUE}.")
        Path dataDir = Path.of("/var/lib/quorate");

        @Option(names = "--data-log-dir", paramLabel = "DIR", description = "For the log, if it has its own disk.")
        @Nullable
        Path dataLogDir;

        @Option(
                names = "--in-place",
                description = "Nodes run from the folders written here, and those on one host count their ports up.")
        boolean inPlace;
    }

    /**
     * Numbers the hosts from 1, voters first.
     *
     * @param existing the nodes that an earlier run wrote. If there are any, the others start as joiners
     */
    static NewCluster of(List<String> voters, List<String> observers, Layout layout, Path out, Set<Long> existing) {
        List<String> hosts = new ArrayList<>(voters);
        hosts.addAll(observers);
        hosts.replaceAll(host -> host.strip().toLowerCase(Locale.ROOT));
        if (hosts.size() > MAX_NODES) {
            throw CliException.usage("a cluster has at most " + MAX_NODES + " nodes");
        }
        List<Member> members = new ArrayList<>();
        for (String host : hosts) {
            int earlier = Collections.frequency(hosts.subList(0, members.size()), host);
            if (earlier > 0 && !layout.inPlace) {
                throw CliException.usage(host + " is listed twice")
                        .advise("To try several nodes on one host, add --in-place.");
            }
            members.add(
                    member(members.size() + 1, host, layout, earlier).withObserver(members.size() >= voters.size()));
        }
        refuseSharedPorts(members, layout);
        List<Node> nodes = new ArrayList<>();
        for (Member member : members) {
            List<Member> listed = new ArrayList<>(members);
            if (!existing.isEmpty() && !existing.contains(member.id())) {
                listed.removeIf(other -> !existing.contains(other.id()));
                listed.add(member.withObserver(true));
            }
            nodes.add(node(member, Membership.of(listed, 0), layout, out));
        }
        return new NewCluster(List.copyOf(nodes));
    }

    private static void refuseSharedPorts(List<Member> members, Layout layout) {
        Set<Endpoint> taken = new HashSet<>();
        for (Member member : members) {
            int shift = member.quorum().get(0).port() - layout.quorumPort;
            for (int port : List.of(layout.clientPort, layout.quorumPort, layout.electionPort, layout.agentPort)) {
                if (port == 0 || !taken.add(new Endpoint(member.host(), port + shift))) {
                    throw CliException.usage("port " + (port + shift) + " on " + member.host()
                            + (port == 0 ? " is no port" : " would have two uses"));
                }
            }
        }
    }

    private static Member member(long id, String host, Layout layout, int shift) {
        String bracketed =
                host.indexOf(':') != host.lastIndexOf(':') && !host.startsWith("[") ? "[" + host + "]" : host;
        try {
            Endpoint.parse(bracketed + ":" + (layout.agentPort + shift));
            Member member = Member.parse(
                    id,
                    bracketed + ":" + (layout.quorumPort + shift) + ":" + (layout.electionPort + shift) + ";"
                            + (layout.clientPort + shift));
            if (member.quorum().get(0).wildcard()) {
                throw CliException.usage(host + " is not an address at which other nodes can reach one");
            }
            // A cluster for trying things out on loopback opens nothing to the network.
            Endpoint local = new Endpoint(member.host(), layout.clientPort + shift);
            return Lint.isLoopback(member) ? new Member(id, member.quorum(), member.election(), false, local) : member;
        } catch (MembershipException e) {
            throw CliException.usage("cannot make a node of '" + host + "': " + e.getMessage())
                    .advise("Give bare host names or addresses; ports have options of their own.");
        }
    }

    private static Node node(Member self, Membership members, Layout layout, Path out) {
        int shift = self.quorum().get(0).port() - layout.quorumPort;
        Path config = layout.inPlace ? NodeFolders.folder(out, self.id()) : layout.configDir;
        Path data = layout.inPlace ? config.resolve("data") : layout.dataDir;
        Path log = layout.inPlace || layout.dataLogDir == null ? data : layout.dataLogDir;
        List<String> lines = new ArrayList<>();
        lines.add(line("dataDir", data.toString()));
        if (!log.equals(data)) {
            lines.add(line("dataLogDir", log.toString()));
        }
        lines.add(SETTINGS);
        if (Lint.isLoopback(self)) {
            lines.add("admin.serverAddress=" + self.host());
        }
        lines.add("admin.serverPort=" + (layout.agentPort + shift));
        lines.addAll(ExistingCluster.agentLines(config).values());
        lines.add("\n# With this secret a session's password cannot be worked out from its id.");
        lines.add(
                line("quorate.sessionSecretFile", config.resolve(SESSION_SECRET).toString()));
        lines.add("\n# Only holders of a certificate from this cluster's authority can act as members.");
        lines.add("sslQuorum=true");
        lines.add(line("ssl.quorum.keyStore.location", config.resolve(NODE_PEM).toString()));
        lines.add(line("ssl.quorum.trustStore.location", config.resolve(CA_PEM).toString()) + "\n");
        lines.add("# For the way back: in its FIPS mode, Apache refuses a caller whose certificate has only its name.");
        lines.add("fips-mode=false\n");
        lines.addAll(members.lines());
        Endpoint client = new Endpoint(self.host(), layout.clientPort + shift);
        return new Node(self.id(), self.observer(), client, config, data, log, String.join("\n", lines) + "\n");
    }

    @Override
    public boolean keysSessions() {
        return true;
    }
}
