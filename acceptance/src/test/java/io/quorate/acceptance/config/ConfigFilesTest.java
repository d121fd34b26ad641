package io.quorate.acceptance.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.quorate.acceptance.clients.Pki;
import io.quorate.acceptance.harness.Cli;
import io.quorate.cli.Invocation;
import io.quorate.cli.output.Console;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code config check} and {@code init --from} on files, held against Apache's own parser. */
class ConfigFilesTest {
    private static final String THREE = """
            dataDir=/srv/no-such-zookeeper
            clientPort=2181
            initLimit=10
            syncLimit=5
            autopurge.purgeInterval=1
            server.1=10.77.0.1:2888:3888
            server.2=10.77.0.2:2888:3888
            server.3=10.77.0.3:2888:3888
            """;
    private static final String STORES =
            "ssl.quorum.keyStore.location=@/old.pem ssl.quorum.trustStore.location=@/ca.pem";

    @TempDir
    Path folder;

    /** In a command line and in settings, @ stands for the folder. */
    private Cli.Result run(String line) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        Console console = new Console(InputStream.nullInputStream(), out, out, false, false);
        try (Invocation invocation = new Invocation(console, Map.of("QUORATE_HOME", folder + "/home"))) {
            int status = invocation
                    .run(List.of(line.replace("@", folder.toString()).split(" ")))
                    .status();
            return new Cli.Result(status, out.toString(UTF_8), "");
        }
    }

    /** The settings are separated by spaces, and override those of three plain nodes. */
    private Path zooCfg(String name, String settings) throws IOException {
        List<String> lines = new ArrayList<>(THREE.lines().toList());
        for (String setting : settings.replace("@", folder.toString()).split(" +", -1)) {
            lines.removeIf(line -> line.startsWith(setting.split("=", 2)[0] + "="));
            lines.add(setting);
        }
        return Files.write(Files.createDirectories(folder.resolve(name)).resolve("zoo.cfg"), lines);
    }

    private String read(String file) throws IOException {
        return Files.readString(folder.resolve(file));
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            group.1=1:2:3 weight.1=10 weight.2=1 weight.3=1 | node 1 is the whole quorum
            group.1=1:2:3 weight.1=2 weight.2=1 weight.3=1  | there is no quorum without node 1
            group.1=1:2 group.2=3                           | use an odd number
            group.1=1:2:3 weight.3=0                        | the votes of node 3 never count
            server.2=10.77.0.1:2889:3889                    | no quorum without that host
            server.4=10.77.0.4:2888:3888                    | 4 voters survive no more failures than 3
            skipACL=true                                    | only the exact value yes turns ACLs off
            skipACL=yes                                     | every client may read and change every znode
            admin.enableServer=no                           | it stays on
            tickTime=2                                      | it is in milliseconds
            syncLimit=5000                                  | it counts ticks
            syncLimit=20                                    | Are the two swapped?
            minSessionTimeout=4 maxSessionTimeout=40        | every session would expire within a second
            autopurge.purgeInterval=86400                   | it is in hours
            snapCount=0100000                               | a leading zero
            ssl.keyStore.location=/etc/zk.jks               | clients talk in plaintext
            ssl.quorum.keyStore.location=/etc/zk.jks        | members talk in plaintext
            metricsProvider.httpPort=7000                   | it has no effect without
            localSessionsUpgradingEnabled=true              | without localSessionsEnabled=true
            DigestAuthenticationProvider.superDigest=a:b    | it takes USER:HASH
            superUser="admin"                               | the quotes are part of the value
            """)
    void theCheckNamesWhatIsLegalAndNotMeant(String settings, String warning) throws IOException {
        zooCfg("n", settings);
        assertThat(run("config check @/n").assertExit(0).out()).contains(warning);
        run("config check @/n --strict").assertExit(1);
    }

    @Test
    void theCheckIsSilentAboutSoundSettings() throws IOException {
        zooCfg("n", "group.1=1:2:3 weight.1=2 weight.2=2 weight.3=3 skipACL=no tickTime=2000 maxSessionTimeout=-1");
        run("config check @/n --strict --for-apache").assertExit(0);
    }

    @Test
    void theCheckForApacheRefusesWhatItsParserDoes() throws IOException {
        Files.writeString(folder.resolve("myid"), "1\n");
        List<Path> files = new ArrayList<>();
        for (String settings : List.of(
                "tickTime=2000",
                "tickTime=0x7d0",
                "maxClientCnxns=",
                "reconfigEnabled=",
                "syncEnabled=no",
                "peerType=voter",
                "peerType=Participant",
                "snapCount=many",
                "quorum.cnxn.threads.size=many",
                "metricsProvider.className=",
                "agent.port=8081 quorate.takeOverMillis=500",
                "clientPortAddress=10.77.0.1",
                "clientPortAddress=10.77.0.1 server.1=10.77.0.1:2888:3888;2181",
                "clientPortAddress=10.77.0.1 server.1=10.77.0.1:2888:3888;10.77.0.1:2181",
                "server.3=10.77.0.3:2888:3888|10.77.1.3:2888:3888")) {
            Path file = zooCfg("n" + files.size(), settings + " dataDir=@");
            run("config check " + file).assertExit(0);
            files.add(file);
        }
        assertThat(files.stream()
                        .filter(file -> run("config check --for-apache " + file).exit() != 0))
                .hasSize(9)
                .containsExactlyElementsOf(ApacheParser.refused(files));
    }

    @Test
    void theCheckForApacheKnowsWhatFailsAfterTheParser() throws Exception {
        new Pki(folder).pem("old");
        String secure = "secureClientPort=2281 ssl.keyStore.location=@/old.pem ssl.trustStore.location=@/ca.pem";
        zooCfg("n", secure);
        assertThat(run("config check @/n --for-apache").assertExit(1).out()).contains("Add serverCnxnFactory=");
        zooCfg("n", secure + " serverCnxnFactory=org.apache.zookeeper.server.NettyServerCnxnFactory");
        run("config check @/n --for-apache").assertExit(0);

        Files.writeString(
                folder.resolve("jaas"),
                "Server { org.apache.zookeeper.server.auth.DigestLoginModule required user_ann=\"a\"; };");
        Files.writeString(
                folder.resolve("n/java.env"), "JVMFLAGS=-Djava.security.auth.login.config=" + folder + "/jaas");
        assertThat(run("config check @/n --for-apache").assertExit(1).out()).contains("DIGEST-MD5", "fips-mode=false");
        zooCfg("n", "fips-mode=false");
        run("config check @/n --for-apache").assertExit(0);
    }

    @Test
    void bothServersTakeWhatInitMakesOfAnyAdminServer() throws Exception {
        new Pki(folder).pem("old");
        Files.writeString(folder.resolve("myid"), "2\n");
        List<Path> written = new ArrayList<>();
        for (String server : List.of("admin.enableServer=true", "admin.enableServer=false")) {
            for (String tls :
                    List.of("admin.forceHttps=false", "admin.forceHttps=true", "admin.portUnification=true")) {
                for (String callers : List.of("admin.needClientAuth=false", "admin.needClientAuth=true")) {
                    // An AdminServer that is off, or has no TLS, needs no stores.
                    boolean needsStores = server.endsWith("true") && tls.endsWith("true");
                    for (String stores : needsStores ? List.of(STORES) : List.of(STORES, "")) {
                        written.add(initAndCheck("c" + written.size(), String.join(" ", server, tls, callers, stores)));
                    }
                }
            }
        }
        assertThat(ApacheParser.refused(written)).isEmpty();
    }

    private Path initAndCheck(String name, String settings) throws IOException {
        Path node = folder.resolve(name + "/node-2");
        String plan = run("init --from " + zooCfg("old", "dataDir=@ " + settings) + " --name " + name + " --out @/"
                        + name + " --config-dir " + node + " --dry-run")
                .assertExit(0)
                .out();
        assertThat(plan.contains("agent.port=8080 turns the agent on")).isEqualTo(settings.contains("Server=false"));
        // Here the node's files are where its zoo.cfg looks for them, so the check loads them.
        Path installed = Files.createSymbolicLink(folder.resolve(name + "-etc"), node);
        run("init --from @/old/zoo.cfg --name " + name + " --out @/" + name + " --config-dir " + installed + " --yes")
                .assertExit(0);
        assertThat(run("config check --for-apache " + node).assertExit(0).out())
                .as(settings)
                .doesNotContain("not checked", "there is no agent");
        if (settings.matches(".*(Https|Unification)=true admin.needClientAuth=true ssl.*")) {
            assertThat(Files.readString(node.resolve("zoo.cfg"))).contains("needClientAuth=true");
            assertThat(plan).contains("--ca-file, --key-store");
        }
        return node.resolve("zoo.cfg");
    }

    @Test
    void initKeepsTheScriptsAndTheDynamicMembers() throws IOException {
        Path file = zooCfg("old", "reconfigEnabled=true dynamicConfigFile=@/old/zoo.cfg.dynamic.200000003");
        List<String> lines = Files.readAllLines(file);
        Files.write(
                folder.resolve("old/zoo.cfg.dynamic.200000003"),
                lines.stream().filter(line -> line.startsWith("server.")).toList());
        Files.write(
                file, lines.stream().filter(line -> !line.startsWith("server.")).toList());
        Files.writeString(folder.resolve("old/java.env"), "JVMFLAGS=-Dzookeeper.admin.enableServer=false\n");

        run("init --from @/old/zoo.cfg --out @/c --agent-port 8099 --yes").assertExit(0);
        assertThat(read("c/node-3/java.env")).isEqualTo(read("old/java.env"));
        assertThat(read("c/node-3/zoo.cfg.dynamic.200000003")).contains("server.1=", "server.3=");
        assertThat(read("c/node-3/zoo.cfg"))
                .contains("dynamicConfigFile=/etc/quorate/zoo.cfg.dynamic.200000003", "agent.port=8099")
                .containsOnlyOnce("dynamicConfigFile");
    }

    @Test
    void initGivesEachNodeItsOwnAddressesAndOpensNoPortWider() throws IOException {
        String lines = Stream.of(1, 2, 3)
                .map(id -> " server." + id + "=10.77.0." + id + ":2888:3888;2181")
                .reduce("", String::concat);
        zooCfg(
                "old",
                "clientPortAddress=127.0.0.1 admin.serverAddress=10.77.0.1 metricsProvider.httpHost=10.9.9.1" + lines);
        assertThat(run("init --from @/old/zoo.cfg --out @/c --yes")
                        .assertExit(0)
                        .out())
                .contains("metricsProvider.httpHost=10.9.9.1 is one host's address");
        assertThat(read("c/node-2/zoo.cfg").lines())
                .contains("clientPortAddress=127.0.0.1", "clientPort=2181", "admin.serverAddress=10.77.0.2");
    }

    @Test
    void theContextOfATlsOnlyClusterTrustsBothAuthorities() throws Exception {
        new Pki(folder).pem("old");
        zooCfg(
                "old",
                "clientPort=0 secureClientPort=2281 ssl.keyStore.location=@/old.pem ssl.trustStore.location=@/ca.pem");
        run("init --from @/old/zoo.cfg --out @/c --ca-file @/ca.pem --key-store @/old.pem --yes")
                .assertExit(0);
        assertThat(read("home/contexts/cluster.properties")).contains("tls=true", "2281", "old.pem", "trusted.pem");
        assertThat(read("c/trusted.pem")).contains(read("ca.pem"), read("c/ca.pem"));
    }

    @ParameterizedTest(name = "{0} {1}")
    @CsvSource(delimiter = '|', textBlock = """
            dataDir=data                             | --yes                | make this path absolute
            admin.enableServer=false clientPort=8080 | --yes                | Choose one with --agent-port
            clientPort=0                             | --yes                | on which port node 1 takes clients
            tickTime=2000                            | --tls                | has none with TLS
            tickTime=2000                            | --client-port=2182   | --client-port
            tickTime=2000                            | --data-dir=/srv/data | --data-dir
            """)
    void initRefusesWhatWouldNotWork(String settings, String option, String error) throws IOException {
        zooCfg("old", settings);
        assertThat(run("init --from @/old/zoo.cfg --out @/c " + option)
                        .assertExit(2)
                        .out())
                .contains(error);
        assertThat(folder.resolve("c")).doesNotExist();
    }
}
