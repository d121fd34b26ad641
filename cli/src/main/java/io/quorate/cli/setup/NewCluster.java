package io.quorate.cli.setup;

import static io.quorate.config.PropertiesFile.line;

import io.quorate.cli.cert.Authority;
import io.quorate.cli.cert.AuthorityFolder;
import io.quorate.cli.context.PrivateFiles;
import io.quorate.cli.context.Setting;
import io.quorate.cli.output.CliException;
import io.quorate.membership.Endpoint;
import io.quorate.membership.Member;
import io.quorate.membership.Membership;
import io.quorate.membership.MembershipException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** The files of a cluster that has never run, with every safeguard on that needs nothing of its clients. */
record NewCluster(List<Node> nodes, boolean tls, Path out) implements Blueprint {
    static final int MAX_NODES = 255;

    /** The name in the certificate that the CLI shows to client ports. */
    private static final String OPERATOR = "operator";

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

    /** Numbers the hosts from 1, voters first. With {@code tls}, clients need TLS and a certificate. */
    static NewCluster of(List<String> voters, List<String> observers, Layout layout, Path out, boolean tls) {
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
            Member member = member(members.size() + 1, host, layout.quorumPort + earlier, layout.electionPort + earlier)
                    .withObserver(members.size() >= voters.size());
            // The port in a server line is a plaintext one.
            members.add(tls ? member : withClientPort(member, layout.clientPort + earlier));
        }
        refuseSharedPorts(members, layout);
        Membership all = Membership.of(members, 0);
        return new NewCluster(
                members.stream().map(member -> node(member, all, layout, out)).toList(), tls, out);
    }

    private static void refuseSharedPorts(List<Member> members, Layout layout) {
        Set<Endpoint> taken = new HashSet<>();
        for (Member member : members) {
            int shift = member.quorum().get(0).port() - layout.quorumPort;
            for (int port : List.of(layout.clientPort, layout.quorumPort, layout.electionPort, layout.agentPort)) {
                boolean invalid = port < 1 || port + shift > 65_535;
                if (invalid || !taken.add(new Endpoint(member.host(), port + shift))) {
                    throw CliException.usage("port " + (port + shift) + " on " + member.host()
                            + (invalid ? " is no port" : " would have two uses"));
                }
            }
        }
    }

    /** The server line, without a client port, of a host that the operator has named. */
    static Member member(long id, String given, int quorumPort, int electionPort) {
        String host = given.strip().toLowerCase(Locale.ROOT);
        String bracketed =
                host.indexOf(':') != host.lastIndexOf(':') && !host.startsWith("[") ? "[" + host + "]" : host;
        try {
            Endpoint.parse(bracketed + ":" + quorumPort);
            Member member = Member.parse(id, bracketed + ":" + quorumPort + ":" + electionPort);
            if (member.quorum().get(0).wildcard()) {
                throw CliException.usage(host + " is not an address at which other nodes can reach one");
            }
            return member;
        } catch (MembershipException e) {
            throw CliException.usage("cannot make a node of '" + host + "': " + e.getMessage())
                    .advise("Give bare host names or addresses; ports have options of their own.");
        }
    }

    /** A cluster for trying things out on loopback opens nothing to the network. */
    private static Member withClientPort(Member member, int port) {
        Endpoint client = new Endpoint(Lint.isLoopback(member) ? member.host() : Endpoint.ANY_HOST, port);
        return new Member(member.id(), member.quorum(), member.election(), member.observer(), client);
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
        if (self.client() == null) {
            lines.add("\n# Clients need TLS, and a certificate from 'quorate cert issue'.");
            lines.add("secureClientPort=" + (layout.clientPort + shift));
            if (Lint.isLoopback(self)) {
                lines.add("secureClientPortAddress=" + self.host());
            }
            lines.add(line("ssl.keyStore.location", config.resolve(NODE_PEM).toString()));
            lines.add(line("ssl.trustStore.location", config.resolve(CA_PEM).toString()));
            lines.add("# For the way back: Apache has TLS only with this.");
            lines.add("serverCnxnFactory=org.apache.zookeeper.server.NettyServerCnxnFactory");
        }
        if (needsSessionSecret(members.voters().size())) {
            lines.add("\n# With this secret a session's password cannot be worked out from its id.");
            lines.add(line(
                    "quorate.sessionSecretFile", config.resolve(SESSION_SECRET).toString()));
        }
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

    /** Three voters or more key their sessions' passwords by themselves. */
    private static boolean needsSessionSecret(long voters) {
        return voters < 3;
    }

    @Override
    public boolean hasSessionSecret() {
        return needsSessionSecret(
                nodes.stream().filter(node -> !node.observer()).count());
    }

    @Override
    public Map<Setting, String> context(Map<Setting, String> usual) throws IOException, GeneralSecurityException {
        if (!tls) {
            return usual;
        }
        Path keys = out.resolve(OPERATOR + ".pem");
        if (!Files.exists(keys)) {
            PrivateFiles.replace(keys, new AuthorityFolder(out).authority().issueClient(OPERATOR, Authority.VALIDITY));
        }
        Map<Setting, String> context = new EnumMap<>(usual);
        context.put(Setting.TLS, "true");
        context.put(Setting.KEY_STORE, keys.toString());
        return context;
    }
}
