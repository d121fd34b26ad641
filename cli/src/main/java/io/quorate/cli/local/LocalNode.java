package io.quorate.cli.local;

import io.quorate.cli.context.Launch;
import io.quorate.cli.output.CliException;
import io.quorate.membership.Endpoint;
import io.quorate.membership.Member;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;

/** One node of a local cluster: its folder, and the launcher that supervises it. */
record LocalNode(Path folder, Member member, int agentPort) {
    /** The node must outlive Ctrl-C in the shell that started it, and that shell's terminal. */
    private static final String DETACH = "trap '' INT HUP; exec \"$@\"";

    private static final String SMALL_JVM = "-Xmx512m";

    static LocalNode load(Path folder) throws IOException {
        List<String> lines = Files.readAllLines(folder.resolve("ports"));
        long id = Long.parseLong(lines.get(0));
        return new LocalNode(folder, Member.parse(id, lines.get(1)), Integer.parseInt(lines.get(2)));
    }

    void create(Collection<Member> members, Path tokenFile) throws IOException {
        Path data = Files.createDirectories(folder.resolve("data"));
        Files.writeString(data.resolve("myid"), member.id() + "\n");
        Properties config = new Properties();
        config.putAll(Map.of(
                "dataDir", data.toString(),
                "tickTime", "2000",
                "initLimit", "10",
                "syncLimit", "5",
                "standaloneEnabled", "false",
                "reconfigEnabled", "true",
                "4lw.commands.whitelist", "srvr,ruok,mntr,conf",
                "admin.serverAddress", client().host(),
                "admin.serverPort", Integer.toString(agentPort),
                "agent.tokenFile", tokenFile.toString()));
        config.setProperty("maxClientCnxns", "0");
        config.setProperty("autopurge.purgeInterval", "1");
        members.forEach(peer -> config.setProperty("server." + peer.id(), peer.spec()));
        try (OutputStream out = Files.newOutputStream(configFile())) {
            config.store(out, null);
        }
        // Reconfiguration rewrites zoo.cfg, and drops the line of a node that has left.
        Files.write(folder.resolve("ports"), List.of("" + member.id(), member.spec(), "" + agentPort));
    }

    void start(Map<String, String> environment) throws IOException {
        String launcher = Launch.launcher();
        if (launcher == null) {
            throw CliException.usage("local nodes need the quorate launcher, which did not start this process");
        }
        ProcessBuilder builder = new ProcessBuilder(
                        "sh",
                        "-c",
                        DETACH,
                        "sh",
                        launcher,
                        "server",
                        configFile().toString())
                .directory(folder.toFile())
                .redirectInput(new File("/dev/null"))
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.appendTo(logFile().toFile()));
        builder.environment()
                .put("QUORATE_JAVA_OPTS", SMALL_JVM + " " + environment.getOrDefault("QUORATE_JAVA_OPTS", ""));
        Files.writeString(pidFile(), builder.start().pid() + "\n");
    }

    /** The launcher, if it runs. A process that only has its old pid does not name this node's zoo.cfg. */
    Optional<ProcessHandle> process() throws IOException {
        if (!Files.exists(pidFile())) {
            return Optional.empty();
        }
        return ProcessHandle.of(Long.parseLong(Files.readString(pidFile()).strip()))
                .filter(process -> process.info()
                        .commandLine()
                        .orElse("")
                        .contains(configFile().toString()));
    }

    Endpoint client() {
        return Objects.requireNonNull(member.client());
    }

    List<Integer> ports() {
        return List.of(
                client().port(),
                member.quorum().get(0).port(),
                member.election().get(0).port(),
                agentPort);
    }

    Path logFile() {
        return folder.resolve("server.log");
    }

    private Path configFile() {
        return folder.resolve("zoo.cfg");
    }

    private Path pidFile() {
        return folder.resolve("pid");
    }
}
