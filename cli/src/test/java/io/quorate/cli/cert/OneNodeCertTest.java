package io.quorate.cli.cert;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.quorate.agent.Agent;
import io.quorate.agent.api.Api;
import io.quorate.agent.api.NodeClient;
import io.quorate.agent.api.SecretsView;
import io.quorate.cli.Output;
import io.quorate.cli.cluster.AgentClient;
import io.quorate.cli.cluster.TlsGlimpse;
import io.quorate.cli.context.Setting;
import io.quorate.cli.context.Target;
import io.quorate.cli.context.Tls;
import io.quorate.config.ConfigLoader;
import io.quorate.membership.Endpoint;
import io.quorate.security.KeyPairs;
import io.quorate.security.Pem;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A node in this JVM, with TLS on every port. Its files are mounted as Kubernetes mounts a secret. */
class OneNodeCertTest {
    private static final Duration PATIENCE = Duration.ofSeconds(60);
    private static final String HOST = "127.0.0.1";

    @TempDir
    Path folder;

    private final List<Endpoint> tlsPorts = new ArrayList<>();
    private Endpoint plainPort;
    private Authority authority;
    private Agent node;
    private AgentClient agent;

    @BeforeEach
    void start() throws Exception {
        authority = Authority.create("test");
        Files.writeString(folder.resolve("ca-key.pem"), authority.secretPem());
        Files.writeString(folder.resolve("ca.pem"), authority.certificatePem());
        Files.writeString(folder.resolve("token"), "0123456789abcdef\n");
        Files.writeString(Files.createDirectory(folder.resolve("data")).resolve("myid"), "1");
        mount(authority.issue(1, HOST), authority.certificatePem());
        Path key = Files.createSymbolicLink(folder.resolve("tls.pem"), Path.of("..data/node.pem"));
        Path trust = Files.createSymbolicLink(folder.resolve("trust.pem"), Path.of("..data/ca.pem"));
        while (tlsPorts.size() < 5) {
            try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
                Endpoint port = new Endpoint(HOST, free.getLocalPort());
                tlsPorts.remove(port);
                tlsPorts.add(port);
            }
        }
        plainPort = tlsPorts.remove(4);
        List<String> lines = new ArrayList<>(List.of(
                "dataDir=" + folder.resolve("data"),
                "initLimit=10\nsyncLimit=5\nstandaloneEnabled=false\nsslQuorum=true\n4lw.commands.whitelist=*",
                "admin.serverAddress=" + HOST + "\nsecureClientPortAddress=" + HOST,
                "agent.port=" + tlsPorts.get(0).port(),
                "secureClientPort=" + tlsPorts.get(1).port(),
                "server.1=" + tlsPorts.get(2) + ":" + tlsPorts.get(3).port() + ";" + plainPort,
                "agent.tokenFile=" + folder.resolve("token"),
                "agent.tls.certFile=" + key + "\nagent.tls.keyFile=" + key));
        for (String prefix : List.of("ssl.", "ssl.quorum.")) {
            lines.add(prefix + "keyStore.location=" + key + "\n" + prefix + "trustStore.location=" + trust);
        }
        node = Agent.start(ConfigLoader.load(Files.write(folder.resolve("zoo.cfg"), lines), Map.of()));
        agent = AgentClient.of(
                new Target(
                        null, Map.of(Setting.TOKEN_FILE, folder.resolve("token").toString())),
                1,
                HOST,
                tlsPorts.get(0),
                false);
        eventually(() -> NodeClient.PLAIN.describe(plainPort, PATIENCE).serving());
    }

    @AfterEach
    void stop() {
        node.server().abort();
        node.close();
    }

    @Test
    void everyPortTakesUpRenewedFilesAndNoneTakesUpBadOnes() throws Exception {
        String trust = authority.certificatePem();
        String good = authority.issue(1, List.of(HOST), Duration.ofDays(3));
        mount(good, trust);
        awaitEveryPortPresents(good);
        assertThat(quorate("cert", "status").exits(1).out()).contains("node 1's quorum port is valid only until");
        assertThat(new String(agent.getBytes(Api.METRICS, PATIENCE), US_ASCII)
                        .lines()
                        .filter(line -> line.startsWith("quorate_certificate_expiry"))
                        .map(line -> (long) Double.parseDouble(line.split(" ", -1)[1])))
                .containsExactly(certificate(good).getNotAfter().toInstant().getEpochSecond());

        String other = authority.issue(1, HOST);
        Authority stranger = Authority.create("elsewhere");
        assertKept(good, other + trust.substring(0, 100), trust, 3, "in the middle of a block");
        assertKept(
                good,
                Pem.of(KeyPairs.generate().getPrivate()) + Pem.of(Pem.certificates(other)),
                trust,
                3,
                "does not belong");
        assertKept(good, authority.issue(1, List.of(HOST), Duration.ofHours(-1)), trust, 3, "not valid now");
        assertKept(good, stranger.issue(1, HOST), trust, 3, "no longer trust");
        assertKept(good, authority.issueClient("app", Authority.VALIDITY), trust, 3, "serverAuth");
        assertKept(good, stranger.issue(1, HOST) + trust, trust, 3, "no longer trust");
        assertKept(good, good, trust + stranger.certificatePem().substring(0, 100), 2, "in the middle of a block");

        mount(other, trust);
        awaitEveryPortPresents(other);
        quorate("cert", "status").exits(0);
    }

    @Test
    void aDroppedAuthorityIsShutOutEvenIfItsClientResumesATlsSession() throws Exception {
        quorate("cert", "issue", "app").exits(0);
        assertThat(quorate("cert", "renew", "--new-authority", "--yes").exits(3).out())
                .contains("CN=app has not connected");
        NodeClient app = NodeClient.overTls(Tls.context(new Target(
                null,
                Map.of(
                        Setting.CA_FILE, folder.resolve("ca.pem").toString(),
                        Setting.KEY_STORE,
                                folder.resolve("clients/app/client.pem").toString()))));
        assertThat(app.ask(tlsPorts.get(1), "ruok", PATIENCE)).isEqualTo("imok");

        quorate("cert", "renew", "--yes", "--ignore-client", "app").exits(0);
        assertThatThrownBy(() -> assertThat(app.ask(tlsPorts.get(1), "ruok", PATIENCE))
                        .as("the answer")
                        .isEqualTo("imok"))
                .isInstanceOfAny(IOException.class, AssertionError.class);
        assertThat(Pem.certificates(Files.readString(folder.resolve("trust.pem"))))
                .containsExactly(new AuthorityFolder(folder).authority().certificate());
        assertThat(folder.resolve("tls.pem")).isSymbolicLink();
        assertThat(new AuthorityFolder(folder).change()).isNull();
    }

    @Test
    void aCommandThatKeepsRunningFollowsItsContextsFiles() throws Exception {
        Path own = Files.writeString(folder.resolve("own.pem"), authority.issueClient("operator", Authority.VALIDITY));
        NodeClient running = Tls.forClientPorts(new Target(
                null,
                Map.of(
                        Setting.TLS,
                        "true",
                        Setting.CA_FILE,
                        folder.resolve("ca.pem").toString(),
                        Setting.KEY_STORE,
                        own.toString())));
        quorate("cert", "renew", "--new-authority", "--yes", "--key-store", own).exits(0);
        assertThat(running.ask(tlsPorts.get(1), "ruok", PATIENCE)).isEqualTo("imok");
    }

    @Test
    void ordersThatWouldAdmitAStrangerOrCutTheNodeOffChangeNothing() throws Exception {
        SecretsView before = secrets();
        Authority stranger = Authority.create("elsewhere");
        assertRefused(SecretsView.TRUST, stranger.vouchFor(stranger), "has vouched for");
        assertRefused(SecretsView.TRUST, new SecretsView.Trust(stranger.secretPem(), ""), "with no key");
        assertRefused(SecretsView.DISTRUST, new SecretsView.Distrust(authority.name()), "signed its own certificate");
        String serial = before.ports().get(0).presents().serial();
        String forAnotherKey = Pem.of(Pem.certificates(authority.issue(1, HOST)));
        agent.post(SecretsView.NEW_KEY, Map.of(), SecretsView.NewKey.class, PATIENCE);
        assertRefused(SecretsView.INSTALL, new SecretsView.Install(forAnotherKey, serial), "not for the key");
        quorate("cert", "renew", "--new-authority", "--dry-run").exits(0);
        assertThat(secrets()).isEqualTo(before);
        assertThat(new AuthorityFolder(folder).change()).isNull();
    }

    @Test
    void issueRefusesBadNamesAndOthersFiles() throws Exception {
        for (String name : List.of("../up", "node-2", "a,CN=root", "")) {
            quorate("cert", "issue", name).exits(2);
        }
        quorate("cert", "issue", "app", "--valid-for", "90").exits(2);
        quorate("cert", "issue", "app", "--dry-run").exits(0);
        assertThat(folder.resolve("clients")).doesNotExist();
        Path out = folder.resolve("out");
        quorate("cert", "issue", "app", "--out", out).exits(0);
        assertThat(Files.getPosixFilePermissions(out.resolve("client.pem"))).hasSize(2);
        quorate("cert", "issue", "app", "--out", out).exits(0);
        quorate("cert", "issue", "other", "--out", out).exits(3);
    }

    @Test
    void aTokenThatMayGiveNoOrdersBeginsNoChange() throws Exception {
        Files.writeString(folder.resolve("token"), "[tokens]\nwatch read 0123456789abcdef\n");
        assertThat(quorate("cert", "renew", "--new-authority", "--yes").exits(2).err())
                .contains("the role admin");
        assertThat(new AuthorityFolder(folder).change()).isNull();
        assertThat(folder.resolve("ca.pem")).hasContent(authority.certificatePem());
    }

    @Test
    void theCheckOfALiveNodeCoversItsFiles() throws Exception {
        Path zooCfg = folder.resolve("zoo.cfg");
        String running = Files.readString(zooCfg);
        assertThat(quorate("config", "check").exits(0).out()).doesNotContain("not checked");
        Files.writeString(zooCfg, running + "ssl.clientAuth=none\n");
        assertThat(quorate("config", "check").exits(0).out()).contains("the edits of ssl.clientAuth");
        Files.writeString(zooCfg, running + "tickTime=soon\n");
        assertThat(quorate("config", "check").exits(1).out())
                .contains("node 1 would not start from its files", "tickTime");
    }

    @Test
    void aPausedChangeLeavesTheOldCertificatesInUse() throws Exception {
        assertThat(quorate("cert", "renew", "--new-authority", "--pause", "--yes")
                        .exits(3)
                        .out())
                .contains("trusts both");
        assertThat(secrets().ports()).allMatch(port -> port.presents().issuer().equals(authority.name()));
        assertThat(secrets().ports().get(0).trusts()).hasSize(2);
        assertThat(quorate("cert", "status").exits(1).out()).contains("a change of authority is under way");
    }

    @Test
    void anAuthorityThatHasEndedSignsNothingAndCanBeReplaced() throws Exception {
        Files.writeString(
                folder.resolve("ca-key.pem"),
                Authority.create("test", Duration.ofHours(-1)).secretPem());
        quorate("cert", "issue", "app").exits(3);
        assertThat(quorate("cert", "renew", "--yes").exits(3).err()).contains("Add --new-authority");
        quorate("cert", "renew", "--new-authority", "--yes").exits(3);
        quorate("cert", "issue", HOST, "--node", "1").exits(0);
        String renewed = Files.readString(folder.resolve("renewed/node-1/node.pem"));
        mount(renewed, Files.readString(folder.resolve("renewed/node-1/ca.pem")));
        awaitEveryPortPresents(renewed);
        quorate("cert", "renew", "--yes").exits(0);
    }

    private void assertRefused(String route, Object order, String reason) {
        assertThatThrownBy(() -> agent.post(route, order, SecretsView.class, PATIENCE))
                .hasMessageContaining(reason);
    }

    private void assertKept(String inUse, String key, String trust, int ports, String reason) throws Exception {
        mount(key, trust);
        eventually(() -> secrets().ports().stream()
                        .filter(port -> String.valueOf(port.problem()).contains(reason))
                        .count()
                == ports);
        assertThat(secrets().ports())
                .allMatch(port -> port.presents().equals(SecretsView.Certificate.of(certificate(inUse))));
    }

    private void awaitEveryPortPresents(String pem) {
        for (Endpoint port : tlsPorts) {
            eventually(() -> TlsGlimpse.at(port, PATIENCE).chain().equals(List.of(certificate(pem))));
        }
    }

    private static X509Certificate certificate(String pem) {
        try {
            return Pem.certificates(pem).get(0);
        } catch (CertificateException e) {
            throw new AssertionError(e);
        }
    }

    private SecretsView secrets() throws Exception {
        return agent.get(SecretsView.PATH, SecretsView.class, PATIENCE);
    }

    private void mount(String key, String trust) throws IOException {
        Path version = Files.createTempDirectory(folder, "..version");
        Files.writeString(version.resolve("node.pem"), key);
        Files.writeString(version.resolve("ca.pem"), trust);
        Files.move(Files.createSymbolicLink(folder.resolve("..next"), version), folder.resolve("..data"), ATOMIC_MOVE);
    }

    private Output quorate(Object... arguments) {
        Stream<Object> target = arguments[1].equals("issue")
                ? Stream.of("--ca-file", folder.resolve("ca.pem"))
                : Stream.of(
                        "-s",
                        plainPort,
                        "--ca-file",
                        folder.resolve("ca.pem"),
                        "--token-file",
                        folder.resolve("token"));
        return Output.within(
                Map.of("QUORATE_HOME", folder.resolve("home").toString()),
                Stream.concat(Stream.of(arguments), target).toArray());
    }

    private static void eventually(Callable<Boolean> condition) {
        await().atMost(PATIENCE).pollDelay(Duration.ZERO).until(condition);
    }
}
