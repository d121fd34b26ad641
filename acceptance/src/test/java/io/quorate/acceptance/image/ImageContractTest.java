package io.quorate.acceptance.image;

import static org.assertj.core.api.Assertions.assertThat;

import io.quorate.acceptance.harness.Child;
import io.quorate.acceptance.harness.Cli;
import io.quorate.acceptance.harness.Harness;
import io.quorate.acceptance.harness.Patience;
import io.quorate.server.Build;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The image does what manifests for the official one expect. Each test has a network of its own, with only loopback. */
@Tag("tools")
class ImageContractTest {
    private static final String DOMAIN = ".zk-hs.prod.svc.cluster.local";
    private static final String JVM = "p=$(grep -l '[A]gentMain' /proc/[0-9]*/cmdline); p=${p%/*}; ";

    @RegisterExtension
    final Harness harness = new Harness();

    private Container container;

    @BeforeEach
    void makeContainer() {
        Cli.Running network = Programs.start(
                        harness,
                        new ProcessBuilder("unshare", "--net", "sh", "-c", "ip link set lo up; echo up; exec sleep 1h"),
                        "")
                .awaitOutput("up");
        container = Image.built()
                .container(harness.folder())
                .network(Path.of("/proc/" + network.child().process().pid() + "/ns/net"));
    }

    @Test
    void withNoSettingsItServesAsZookeeperAndKeepsItsDataOverAStop() throws IOException {
        Path data = harness.folder();
        RunningContainer node = start(container.mount(data, "/data"));
        assertThat(node.output(JVM + "stat -c %U:%G:%u:%g /proc/1 $p /data/version-2 /datalog/version-2")
                        .lines())
                .containsOnly("zookeeper:zookeeper:1000:1000");
        assertThat(node.output("zkServer.sh status")).endsWith("Mode: standalone\n");
        assertThat(node.output("wget -qO- localhost:8080/commands/ruok")).contains("\"ruok\"");
        assertThat(node.output("zkServer.sh version; quorate --version")).contains(Build.CURRENT.version());
        node.output("./bin/zkCli.sh create /kept value");
        assertThat(node.stop()).as(node.log()).isZero();
        assertThat(node.log()).contains("Stopping on a signal").doesNotContain("WARN AgentMain", "warning");
        assertThat(Files.readString(data.resolve("myid"))).isEqualTo("1\n");

        assertThat(start(container).output("quorate -s localhost:2181 get /kept"))
                .contains("value");
    }

    @Test
    void itsConfigurationIsThatOfTheOfficialImage() {
        assertThat(Image.built().entrypoint()).containsExactly("/docker-entrypoint.sh");
        assertThat(Image.built().arguments()).containsExactly("zkServer.sh", "start-foreground");
        assertThat(Image.built().volumes()).containsOnly("/data", "/datalog", "/logs");
        assertThat(Image.built().config().path("ExposedPorts").fieldNames())
                .toIterable()
                .containsOnly("2181/tcp", "2888/tcp", "3888/tcp", "8080/tcp");
        assertThat(run("cat /conf/zoo.cfg").assertExit(0).out()).isEqualTo("""
                dataDir=/data
                dataLogDir=/datalog
                tickTime=2000
                initLimit=5
                syncLimit=2
                autopurge.snapRetainCount=3
                autopurge.purgeInterval=0
                maxClientCnxns=60
                standaloneEnabled=true
                admin.enableServer=true
                server.1=localhost:2888:3888;2181
                """);
    }

    @Test
    void everyVariableReachesTheFiles() {
        """
        DATA_DIR=/data/d DATA_LOG_DIR=/data/l TICK_TIME=11 INIT_LIMIT=12 SYNC_LIMIT=13 AUTOPURGE_SNAPRETAINCOUNT=14
        AUTOPURGE_PURGEINTERVAL=15 MAX_CLIENT_CNXNS=16 STANDALONE_ENABLED=false ADMINSERVER_ENABLED=false
        4LW_COMMANDS_WHITELIST=* MY_ID=2 CONF_DIR=/logs/c""".lines()
                .flatMap(line -> Stream.of(line.split(" ")))
                .map(pair -> pair.split("=", 2))
                .forEach(pair -> container.env("ZOO_" + pair[0], pair[1]));
        container
                .env("ZOO_SERVERS", " server.1=a:1:2;3\n server.2=[::1]:1:2;3 ")
                .env("ZOO_CFG_EXTRA", "a=* b=$HOME");
        assertThat(run("cat /logs/c/zoo.cfg /data/d/myid").assertExit(0).out()).isEqualTo("""
                dataDir=/data/d
                dataLogDir=/data/l
                tickTime=11
                initLimit=12
                syncLimit=13
                autopurge.snapRetainCount=14
                autopurge.purgeInterval=15
                maxClientCnxns=16
                standaloneEnabled=false
                admin.enableServer=false
                4lw.commands.whitelist=*
                server.1=a:1:2;3
                server.2=[::1]:1:2;3
                a=*
                b=$HOME
                2
                """);
    }

    @Test
    void anIdIsCheckedAndNeverReplaced() throws IOException {
        Path data = harness.folder();
        container.mount(data, "/data").env("ZOO_MY_ID", "zk-1");
        assertThat(run("true").assertExit(2).err()).contains("ZOO_MY_ID is 'zk-1'");
        assertThat(data).isEmptyDirectory();

        Files.writeString(data.resolve("myid"), "3\r\n");
        container.env("ZOO_MY_ID", "2");
        assertThat(run("true").assertExit(0).err()).contains("ZOO_MY_ID is ignored");
        assertThat(Files.readString(data.resolve("myid"))).isEqualTo("3\r\n");
    }

    @Test
    void aMountedConfigWinsOverTheVariables() throws IOException {
        Path conf = openFolder();
        Files.writeString(conf.resolve("zoo.cfg"), "dataDir=/data\nclientPort=2200\n4lw.commands.whitelist=*\n");
        Files.writeString(conf.resolve("java.env"), "JVMFLAGS='-Xmx99m -Dzookeeper.maxCnxns=77'\n");
        container.mountReadOnly(conf, "/conf").env("ZOO_MAX_CLIENT_CNXNS", "7").readOnlyRoot();
        RunningContainer node = RunningContainer.start(harness, container, 2200);
        assertThat(node.output("echo conf | nc localhost 2200")).contains("maxClientCnxns=60");
        assertThat(node.output(JVM + "cat $p/cmdline")).contains("-Xmx99m", "-Dzookeeper.maxCnxns=77");
    }

    @Test
    void aVolumeThatAnotherUserHasWrittenIsNamedAsTheCause() throws IOException {
        Path data = openFolder();
        Files.writeString(data.resolve("quorate.lock"), "");
        container.user(1234, 1234).mount(data, "/data");
        Cli.Result result = run("quorate config check /conf/zoo.cfg 2>&1; zkServer.sh start-foreground");
        assertThat(result.assertExit(1).out()).contains("cannot write /data/quorate.lock");
        assertThat(result.err()).contains("/data/quorate.lock: permission denied", "chown -R");
    }

    @Test
    void anyUserRunsItOnAReadOnlyRootWithItsNativeLibraries() throws IOException {
        container.user(1_000_730_000, 0).readOnlyRoot().mount(openFolder(), "/data");
        container.env("ZOO_CFG_EXTRA", "snapshot.compression.method=snappy snapCount=2");
        RunningContainer node = start(container);
        assertThat(node.exec("touch /conf/x || touch /tmp/x").exit()).isOne();
        assertThat(node.output("zkServer.sh status")).endsWith("Mode: standalone\n");
        node.output("zkCli.sh create /a && quorate -s localhost:2181 status");
        Patience.await("a compressed snapshot")
                .until(() -> node.output("ls /data/version-2"), names -> names.contains(".snappy"));
        assertThat(node.output(JVM + "cat $p/maps")).contains("libnetty_transport_native_epoll", "libsnappyjava");
        assertThat(node.stop()).as(node.log()).isZero();
    }

    @Test
    void aManifestThatWritesItsOwnFilesAndSkipsTheEntryPointWorks() throws IOException {
        container.user(1000, 1000).hostname("zk-0").mount(openFolder(), "/var/lib/zookeeper");
        container.command(List.of("bash", "-ec", """
                data=/var/lib/zookeeper/data
                mkdir -p $data && chown -R "$(whoami)" $data && echo 1 >$data/myid
                printf '%s\\n' clientPort=2181 tickTime=2000 initLimit=300 syncLimit=10 dataDir=$data skipACL=true \\
                  standaloneEnabled=false '4lw.commands.whitelist=*' maxTimeToWaitForEpoch=2000 snapCount=3000000 \\
                  metricsProvider.className=org.apache.zookeeper.metrics.prometheus.PrometheusMetricsProvider \\
                  "server.1=$(hostname -s):2888:3888" group.1=1 weight.1=10 >/conf/zoo.cfg
                echo 'JVMFLAGS="-Xms128M -Xmx4G -XX:+AlwaysPreTouch -Djute.maxbuffer=8388608"' >/conf/java.env
                zkServer.sh start-foreground
                """));
        RunningContainer node = start(container);
        Patience.await("a leader")
                .until(
                        () -> node.output("exec 3<>/dev/tcp/127.0.0.1/2181; printf mntr >&3; cat <&3"),
                        figures -> figures.contains("zk_server_state\tleader"));
        assertThat(node.output("./bin/zkCli.sh ls /")).endsWith("[zookeeper]\n");
        Patience.await("metrics")
                .until(() -> node.exec("wget -qO- localhost:7000/metrics").out(), text -> text.contains("znode_count"));
    }

    /** The kernel's own file is replaced, so this shows what the launcher makes of a limit and does not enforce one. */
    @ParameterizedTest
    @CsvSource({
        "memory.max, 402653184, '', 128",
        "memory/memory.limit_in_bytes, 1811939328, '', 1024",
        "memory.max, 268435456, '', 64",
        "memory.max, 536870912, -Xmx128m, 128",
        "memory.max, 536870912, -Xmx600m, 600",
        "memory.max, 536870912, -Xms320m, 320"
    })
    void theHeapFollowsTheLimitOfMemory(String file, String limit, String flags, long heapMib) throws IOException {
        Path groups = openFolder();
        Files.createDirectories(groups.resolve(file).getParent());
        Files.writeString(groups.resolve(file), limit + "\n");
        container.mountReadOnly(groups, "/sys/fs/cgroup").env("JVMFLAGS", flags);
        RunningContainer node = start(container.env("QUORATE_JAVA_OPTS", "-XX:+PrintCommandLineFlags"));
        assertThat(node.log()).contains("-XX:MaxHeapSize=" + (heapMib << 20) + " ");
        assertThat(node.log().contains("does not fit the limit")).isEqualTo(heapMib << 20 > Long.parseLong(limit));
    }

    @Test
    void aPodRefusesAnotherPodsVolumeWhoeverStartsIt() throws IOException {
        Path data = openFolder();
        Files.writeString(data.resolve("myid"), "1\n");
        Path hosts = Files.writeString(openFolder().resolve("hosts"), """
                127.0.0.1\tlocalhost
                127.0.0.2\tzk-1%s\tzk-1
                """.formatted(DOMAIN));
        container.hostname("zk-1").mountReadOnly(hosts, "/etc/hosts").mount(data, "/data");
        container.env(
                "ZOO_SERVERS", "server.1=zk-0@ server.2=zk-1@ server.3=zk-2@".replace("@", DOMAIN + ":2888:3888;2181"));
        assertThat(Programs.run(harness, container.process()).assertExit(2).err())
                .contains("/data/myid: it says 1", "this pod is zk-1" + DOMAIN);
        container.command(List.of("zkServer.sh", "start-foreground"));
        Programs.run(harness, container.process()).assertExit(2);
        assertThat(data.toFile().list()).containsOnly("myid");

        Files.writeString(data.resolve("myid"), "2\n");
        assertThat(start(container).log()).contains("as node 2");
    }

    @Test
    void ruokIsNeverEmpty() {
        container.env("ZOO_4LW_COMMANDS_WHITELIST", "ruok").env("ZOO_MAX_CLIENT_CNXNS", "3");
        RunningContainer node = start(container);
        for (String options : List.of("", "-w 60", "-q 0")) {
            String answers = node.output(hundredTimes("echo ruok | nc " + options + " localhost 2181"));
            assertThat(answers.lines()).hasSize(100).containsOnly("imok");
        }
        // The host's nc is OpenBSD's, as in the official image. It loses the answer if the server resets the
        // connection.
        String network = "--net=/proc/" + Container.init(node.process()).pid() + "/ns/net";
        String port = "<>/dev/tcp/localhost/2181";
        for (String script : List.of(
                hundredTimes("echo ruok | nc localhost 2181"),
                hundredTimes("echo ruok | nc -N localhost 2181"),
                hundredTimes("{ printf ruok; sleep 0.01; echo; } | nc localhost 2181"),
                "exec 3" + port + " 4" + port + " 5" + port + "; " + hundredTimes("echo ruok | nc localhost 2181"))) {
            String answers = Child.output(new ProcessBuilder("nsenter", network, "bash", "-c", script));
            assertThat(answers.lines()).as(script).hasSize(100).containsOnly("imok");
        }
        assertThat(node.exec("nc -z localhost 2181 && ! nc -z localhost 2182").exit())
                .isZero();
    }

    @Test
    void itCarriesTheNotices() throws IOException {
        Path home = Image.built().root().resolve("opt/quorate");
        Map<String, byte[]> release = new TreeMap<>();
        try (Stream<Path> files = Files.walk(home)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                release.put(home.relativize(file).toString(), Files.readAllBytes(file));
            }
        }
        NoticesTest.assertCovered(release);
    }

    private static String hundredTimes(String command) {
        return "for i in {1..100}; do echo \"$(" + command + ")\"; done";
    }

    private RunningContainer start(Container prepared) {
        return RunningContainer.start(harness, prepared, 2181);
    }

    private Cli.Result run(String script) {
        return Programs.run(
                harness, container.arguments(List.of("bash", "-c", script)).process());
    }

    private Path openFolder() throws IOException {
        return Files.setPosixFilePermissions(harness.folder(), PosixFilePermissions.fromString("rwxrwxrwx"));
    }
}
