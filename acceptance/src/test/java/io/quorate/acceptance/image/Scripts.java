package io.quorate.acceptance.image;

import static io.quorate.acceptance.harness.Implementation.APACHE;
import static io.quorate.acceptance.harness.Implementation.LIGHT_JVM;
import static io.quorate.acceptance.harness.Implementation.QUORATE;

import io.quorate.acceptance.harness.Child;
import io.quorate.acceptance.harness.Cli;
import io.quorate.acceptance.harness.Folders;
import io.quorate.acceptance.harness.Harness;
import io.quorate.acceptance.harness.Node;
import io.quorate.acceptance.harness.Unchecked;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A bin/ with zkServer.sh and zkCli.sh, aimed at the folder of a node that the harness does not start itself. */
final class Scripts {
    /** Debian has Apache's two scripts, but its own settings in place of zkEnv.sh. These are for our jars. */
    private static final String FETCH = """
            apt-get download zookeeper && dpkg-deb --extract zookeeper_*.deb package
            cp package/usr/share/zookeeper/bin/zkServer.sh package/usr/share/zookeeper/bin/zkCli.sh .
            mvn -B -q dependency:copy -Dartifact=org.jline:jline:3.30.14:jar:jdk8 -DoutputDirectory=.
            echo 'JAVA=$JAVA_HOME/bin/java ZOOCFG=$ZOOCFGDIR/zoo.cfg' >zkEnv.sh
            """;

    private final Harness harness;
    private final Node node;
    private final Path bin;
    private final Map<String, String> environment;
    private String input = "";

    private Scripts(Harness harness, Node node, Path bin, Map<String, String> environment) {
        this.harness = harness;
        this.node = node;
        this.bin = bin;
        this.environment = new HashMap<>(environment);
        env("ZOOCFGDIR", node.folder()).env("ZOO_LOG_DIR", node.folder().resolve("logs"));
        env("USER", "tester").env("HOSTNAME", "host");
    }

    static Scripts ours(Harness harness, Node node) {
        ProcessBuilder launcher = QUORATE.launcher(LIGHT_JVM, List.of());
        Path folder = Path.of(launcher.command().get(0)).getParent();
        return new Scripts(
                harness, node, folder.endsWith("bin") ? folder : folder.resolve("bin"), launcher.environment());
    }

    /** Needs apt-get and Maven, the first time. */
    static Scripts apaches(Harness harness, Node node) {
        Path bin = Folders.cache().resolve("quorate-apache-scripts");
        Folders.fillOnce(bin, () -> Child.output(new ProcessBuilder("sh", "-ec", FETCH).directory(bin.toFile())));
        return new Scripts(harness, node, bin, System.getenv())
                .env("JAVA_HOME", System.getProperty("java.home"))
                .env("CLASSPATH", APACHE.apacheClassPath() + ":" + bin + "/*")
                .env("JMXDISABLE", true)
                .env("JVMFLAGS", String.join(" ", LIGHT_JVM) + " -Dlogback.configurationFile=" + silentLog(node));
    }

    private static Path silentLog(Node node) {
        return Unchecked.get(() -> Files.writeString(
                node.folder().resolve("logback.xml"), "<configuration><root level='OFF'/></configuration>"));
    }

    Scripts env(String name, Object value) {
        environment.put(name, value.toString());
        return this;
    }

    Scripts input(String text) {
        input = text;
        return this;
    }

    Cli.Result server(String... arguments) {
        Cli.Result result = start("zkServer.sh", arguments).await();
        if (result.out().contains("STARTED")) {
            // What "start" leaves running is no child of the test.
            ProcessHandle.of(pid()).ifPresent(daemon -> harness.own(() -> end(daemon)));
        }
        return result;
    }

    private static void end(ProcessHandle daemon) {
        daemon.descendants().forEach(ProcessHandle::destroyForcibly);
        daemon.destroyForcibly();
    }

    Cli.Result client(String... arguments) {
        List<String> all = new ArrayList<>(List.of("-server", node.address()));
        all.addAll(List.of(arguments));
        return start("zkCli.sh", all.toArray(String[]::new)).await();
    }

    Cli.Running start(String script, String... arguments) {
        // The children of a JVM have SIGQUIT blocked, unlike those of a shell or of systemd.
        ProcessBuilder builder = new ProcessBuilder(
                "env", "--default-signal=QUIT", bin.resolve(script).toString());
        builder.command().addAll(List.of(arguments));
        builder.environment().clear();
        builder.environment().putAll(environment);
        return Programs.start(harness, builder.directory(node.folder().toFile()), input);
    }

    Path pidFile() {
        return Path.of(environment.getOrDefault("ZOOPIDFILE", node.dataDir() + "/zookeeper_server.pid"));
    }

    long pid() {
        return Long.parseLong(Unchecked.get(() -> Files.readString(pidFile())));
    }

    String log() {
        return Unchecked.get(() -> Files.readString(node.folder().resolve("logs/zookeeper-tester-server-host.out")));
    }
}
