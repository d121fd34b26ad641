package io.quorate.config;

import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.quorate.client.limit.ClientSettings;
import io.quorate.membership.Endpoint;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConfigLoaderTest {
    private static final String ENSEMBLE = """
            tickTime=2000
            initLimit=10
            syncLimit=5
            dataDir=@
            clientPort=2181
            server.1=a:2888:3888
            server.2=b:2888:3888
            server.3=c:2888:3888
            """;

    @TempDir
    Path folder;

    private NodeConfig load(String text, Map<String, String> properties) throws IOException {
        if (!Files.exists(folder.resolve("myid"))) {
            Files.writeString(folder.resolve("myid"), "1\n");
        }
        Path file = Files.writeString(folder.resolve("zoo.cfg"), text.replace("@", folder.toString()));
        return ConfigLoader.load(file, properties);
    }

    private NodeConfig load(String text) throws IOException {
        return load(text, Map.of());
    }

    @Test
    void theDockerImageTakesItsClientPortFromItsOnlyServerLine() throws IOException {
        NodeConfig config = load("""
                dataDir=@
                dataLogDir=@/datalog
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
        assertThat(config.standalone()).isTrue();
        assertThat(config.client()).isEqualTo(new Endpoint("0.0.0.0", 2181));
        assertThat(config.agent().listen()).isEqualTo(new Endpoint("0.0.0.0", 8080));
        assertThat(config.warnings()).isEmpty();
    }

    @Test
    void bitnamisChartStartsWithOneWarningAboutASettingThatNeverExisted() throws IOException {
        NodeConfig config = load(
                ENSEMBLE.replace(":3888", ":3888;2181") + """
                preAllocSize=65536
                snapCount=100000
                maxCnxns=0
                maxSessionTimeout=40000
                reconfigEnabled=false
                quorumListenOnAllIPs=false
                4lw.commands.whitelist=srvr, mntr, ruok
                admin.serverPort=8080
                admin.enableServer=true
                authProvider.1=org.apache.zookeeper.server.auth.SASLAuthenticationProvider
                requireClientAuthScheme=sasl
                metricsProvider.className=org.apache.zookeeper.metrics.prometheus.PrometheusMetricsProvider
                metricsProvider.httpPort=9141
                metricsProvider.exportJvmInfo=true
                """,
                Map.of("zookeeper.electionPortBindRetry", "0", "zookeeper.log.dir", "/logs", "user.dir", "/"));
        assertThat(config.id()).isEqualTo(1);
        assertThat(config.agent().words()).containsOnly("srvr", "mntr", "ruok", "qrte");
        assertThat(config.agent().metricsListen().port()).isEqualTo(9141);
        assertThat(config.warnings()).singleElement().asString().contains("anonymous clients are let in");
    }

    @Test
    void kafkasFileGetsApachesDefaults() throws IOException {
        NodeConfig config = load("dataDir=@\nclientPort=2181\nmaxClientCnxns=0\nadmin.enableServer=false\n");
        ClientSettings clients = new PartSettings(config).clients();
        assertThat(List.of(clients.minSessionTimeoutMillis(), clients.maxSessionTimeoutMillis()))
                .containsExactly(6000, 60_000);
        assertThat(clients.maxConnectionsPerAddress()).isZero();
        assertThat(config.agent().listen()).isNull();
        assertThat(config.warnings()).isEmpty();
    }

    @Test
    void debiansExampleMyidMattersOnlyInAnEnsemble() throws IOException {
        Files.writeString(
                folder.resolve("myid"), "replace this text with the cluster-unique zookeeper's instance id\n");
        assertThat(load(ENSEMBLE.replaceAll("server.*\n", "")).standalone()).isTrue();
        assertThatThrownBy(() -> load(ENSEMBLE)).hasMessageContaining("myid: 'replace this");
    }

    @Test
    void agentPortTurnsTheAgentBackOn() throws IOException {
        assertThat(load(ENSEMBLE + "admin.enableServer=false\nagent.port=9000\nadmin.serverAddress=::1")
                        .agent()
                        .listen())
                .isEqualTo(new Endpoint("::1", 9000));
    }

    @Test
    void theFileOverridesPropertiesAndJvmOnlyKeysComeFromProperties() throws IOException {
        Map<String, String> properties =
                Map.of("zookeeper.snapCount", "7", "zookeeper.maxCnxns", "9", "jute.maxbuffer", "0x200000");
        NodeConfig config = load(ENSEMBLE + "snapCount=500\njute.maxbuffer=5000", properties);
        PartSettings parts = new PartSettings(config);
        assertThat(parts.storage().snapCount()).isEqualTo(500);
        assertThat(parts.clients().maxConnections()).isEqualTo(9);
        assertThat(parts.clients().maxFrameBytes()).isEqualTo(2 << 20);
        assertThat(config.warnings())
                .satisfiesExactly(
                        first -> assertThat(first).contains("it overrides -Dzookeeper.snapCount"),
                        second -> assertThat(second).contains("add -Djute.maxbuffer"));
    }

    @Test
    void filesAsPeopleSaveThemMeanTheSame() throws IOException {
        Map<String, String> plain = load(ENSEMBLE).settings().masked();
        for (String saved : List.of(
                "\ufeff" + ENSEMBLE,
                ENSEMBLE.replace("\n", "\r\n"),
                ENSEMBLE.replace("\n", "\r"),
                ENSEMBLE.replace("\n", " \t\n\n  "),
                ENSEMBLE.replace("=", " = "),
                ENSEMBLE.replace("=", ": "),
                ENSEMBLE.replace("2888:", "2888:\\\n    "),
                "# a path ends in \\\n" + ENSEMBLE.strip())) {
            assertThat(load(saved).settings().masked()).as(saved).isEqualTo(plain);
        }
        Files.writeString(folder.resolve("myid"), "\ufeff 2 \r\n");
        assertThat(load(ENSEMBLE).id()).isEqualTo(2);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " -> ", quoteCharacter = '`', textBlock = """
            tickTime=2s -> zoo.cfg:9: tickTime: '2s' is not a whole number
            tickTime=2000 # ms -> A comment needs a line of its own
            tickTime=0 -> tickTime: 0 is below the least, 1
            clientPort=70000 -> clientPort: 70000 is above the most
            reconfigEnabled=yes -> reconfigEnabled: 'yes' is neither true nor false
            initLimit= -> initLimit: it is not set
            dataDir="/var/zk" -> Quotes
            server.4=d:2888 -> zoo.cfg: server.4: 'd:2888' is not host:quorumPort:electionPort
            server.4=a:2888:3889 -> a:2888 is also an address of server.1
            server.1=a:2888:3888;2182 -> clientPort: it is 2181, but this node's server line says 2182
            server.2=b\u200b:2888:3888 -> server.2: the line holds the invisible character U+200B
            snapCount\u00a0=5 -> U+00A0
            minSessionTimeout=50000 -> is above maxSessionTimeout, 40000 ms
            secureClientPortAddress=a -> it needs secureClientPort
            dynamicConfigFile=@/other -> server.1: with dynamicConfigFile set, it belongs in
            dataDir=C:\\users -> \\u starts a character code
            sslquorum=true -> Did you mean sslQuorum? A security setting is never ignored
            ssl.pinning=on -> A security setting is never ignored
            zookeeper.enforce.auth.enabled=true -> write enforce.auth.enabled. A security setting is never ignored
            java.security.auth.login.config=/x -> QUORATE_JAVA_OPTS. A security setting is never ignored
            quorate.audit.keptFiles=0 -> quorate.audit.keptFiles
            agent.tls.certFile=/x -> needs both
            """)
    void aMistakeNamesItsCause(String line, String message) {
        assertThatThrownBy(() -> load(ENSEMBLE + line))
                .isInstanceOf(ConfigException.class)
                .hasMessageStartingWith(folder.toString())
                .hasMessageContaining(message);
    }

    @Test
    void aFileThatIsNotThereYetMayPassButAWrongOneDoesNot() throws IOException {
        for (String late :
                List.of(ENSEMBLE + "dataDir=@/unmounted", "dataDir=@\ndynamicConfigFile=@/unmounted/servers")) {
            assertThatThrownBy(() -> load(late))
                    .hasMessageContaining("unmounted")
                    .isInstanceOfSatisfying(
                            ConfigException.class, e -> assertThat(e.mayPass()).isTrue());
        }
        Files.writeString(folder.resolve("myid"), "one");
        assertThatThrownBy(() -> load(ENSEMBLE))
                .isInstanceOfSatisfying(
                        ConfigException.class, e -> assertThat(e.mayPass()).isFalse());
    }

    @Test
    void sslQuorumAsAPropertyIsIgnoredAsOnApacheWithAWarning() throws IOException {
        Settings settings =
                load(ENSEMBLE, Map.of("zookeeper.sslQuorum", "true")).settings();
        assertThat(settings.flag("sslQuorum", false)).isFalse();
        assertThat(settings.warnings()).anyMatch(warning -> warning.contains("plaintext"));
    }

    @Test
    void aMyidThatMatchesNoLineIsRefused() throws IOException {
        Files.writeString(folder.resolve("myid"), "4");
        assertThatThrownBy(() -> load(ENSEMBLE)).hasMessageContaining("has no server.4 line, only [1, 2, 3]");
    }

    @Test
    void aMissingKeyPointsToItsMisspelling() {
        assertThatThrownBy(() -> load(ENSEMBLE.replace("dataDir", "DATADIR")))
                .hasMessageEndingWith("Is DATADIR meant to be dataDir?");
    }

    @Test
    void utf16IsNamed() throws IOException {
        Path file = Files.writeString(folder.resolve("wide.cfg"), ENSEMBLE, UTF_16);
        assertThatThrownBy(() -> ConfigLoader.load(file, Map.of())).hasMessageContaining("UTF-16");
    }

    @Test
    void aShellsExportIsNamedAsTheCause() throws IOException {
        assertThat(load(ENSEMBLE + "export maxClientCnxns=5").warnings())
                .singleElement()
                .asString()
                .contains(":9: export", "Remove the word export");
    }

    @Test
    void unknownAndRepeatedKeysWarn() throws IOException {
        assertThat(load(ENSEMBLE
                                + "maxClientCxns=5\nsyncLimit=6\nforceSync=no\nServer.4=d:1:2\n4lw.commands.whitelist=mnrt")
                        .warnings())
                .satisfiesExactly(
                        typo -> assertThat(typo)
                                .endsWith(":9: maxClientCxns: unknown key. Did you mean maxClientCnxns?"),
                        twice -> assertThat(twice).contains(":10: syncLimit: it overrides another value"),
                        server -> assertThat(server).endsWith("Did you mean server.4?"),
                        unsafe -> assertThat(unsafe).contains("always synced"),
                        word -> assertThat(word).endsWith("there is no word 'mnrt'"));
    }

    @Test
    void aKerberosKeyThatDoesNothingSaysSo() throws IOException {
        assertThat(load(ENSEMBLE + "kerberos.canonicalizeHostNames=true").warnings())
                .singleElement()
                .asString()
                .contains("ignored");
    }

    @Test
    void secretsAreMasked() throws IOException {
        NodeConfig config = load(ENSEMBLE + """
                ssl.keyStore.password=hunter2
                DigestAuthenticationProvider.superDigest=super:hunter2
                SASLAuthenticationProvider.superPassword=hunter2
                vaultKey=hunter2
                agent.tokenFile=/etc/token
                """);
        assertThat(config.settings().masked() + " " + config.warnings())
                .doesNotContain("hunter2")
                .contains("/etc/token");
    }

    @Test
    void theManualHasEveryKey() throws IOException {
        String manual = Files.readString(Path.of("../docs/configuration.md"));
        assertThat(Keys.names())
                .map(name -> name.replaceFirst("^ssl\\.quorum\\.", "ssl."))
                .filteredOn(name -> !manual.contains("`" + name + (name.endsWith(".") ? "" : "`")))
                .isEmpty();
    }
}
