package io.quorate.acceptance.clients;

import static io.quorate.acceptance.harness.Implementation.QUORATE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.netty.handler.ssl.JdkSslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslProvider;
import io.netty.pkitesting.X509Bundle;
import io.quorate.acceptance.harness.Clients;
import io.quorate.acceptance.harness.Harness;
import io.quorate.acceptance.harness.Node;
import io.quorate.acceptance.harness.Patience;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.cert.X509Certificate;
import java.util.Random;
import javax.net.ssl.SSLSocket;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.ZooDefs.Ids;
import org.apache.zookeeper.ZooKeeper;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class ClientTlsTest {
    @RegisterExtension
    static final Harness HARNESS = new Harness();

    private static Pki pki;
    private static Node node;
    private static int securePort;

    @BeforeAll
    static void start() throws Exception {
        pki = new Pki(HARNESS.folder());
        securePort = HARNESS.freePort();
        Path password = Files.writeString(HARNESS.folder().resolve("password"), Pki.PASSWORD + "\r\n");
        node = HARNESS.ensemble(QUORATE)
                .config("secureClientPort", securePort)
                .config("secureClientPortAddress", "127.0.0.1")
                .config("serverCnxnFactory", "org.apache.zookeeper.server.NettyServerCnxnFactory")
                .config("client.portUnification", true)
                .config("ssl.keyStore.location", pki.pem("server"))
                .config("ssl.trustStore.location", pki.store("trust.jks", "JKS"))
                .config("ssl.trustStore.passwordPath", password)
                .config("X509AuthenticationProvider.superUser", "CN=root")
                .config("admin.forceHttps", true)
                .config("ssl.quorum.keyStore.location", pki.store("agent.p12", "PKCS12"))
                .config("ssl.quorum.keyStore.password", Pki.PASSWORD)
                .start()
                .node(1);
    }

    @Test
    void aCertificateIsAnIdentityThatAclsCanName() throws Exception {
        Caller ann = caller("ann", securePort);
        ann.connected().create("/ann", new byte[0], Ids.CREATOR_ALL_ACL, CreateMode.PERSISTENT);
        assertThat(ann.identities()).containsExactly("x509:CN=ann");

        ZooKeeper bob = caller("bob", securePort).connected();
        assertThatThrownBy(() -> Clients.read(bob, "/ann")).isInstanceOf(KeeperException.NoAuthException.class);
        assertThat(Clients.read(caller("root", securePort).connected(), "/ann")).isEmpty();
    }

    @Test
    void aUnifiedPortTakesBothKindsAndLargeValues() throws Exception {
        byte[] data = new byte[900_000];
        new Random(1).nextBytes(data);
        ZooKeeper secure = caller("ann", node.clientPort()).connected();
        secure.create("/large", data, Ids.OPEN_ACL_UNSAFE, CreateMode.PERSISTENT);
        assertThat(secure.getData("/large", false, null)).isEqualTo(data);
        assertThat(node.client().getData("/large", false, null)).isEqualTo(data);
    }

    @Test
    void onlyCertificatesOfATrustedAuthorityGetIn() throws Exception {
        assertThat(ruok(pki.issueForHost("ann", "elsewhere.test"))).isEqualTo("imok");
        assertThat(ruok(null)).isEmpty();
        assertThat(ruok(new Pki(HARNESS.folder()).issue("ann"))).isEmpty();
        node.awaitLog("The handshake with");
    }

    @Test
    void aRenewedCertificateIsTakenUpAndABrokenOneIsNot() throws Exception {
        ZooKeeper before = caller("ann", securePort).connected();
        Files.writeString(pki.trustPem().resolveSibling("server.pem"), "half written");
        node.awaitLog("Keeping the old certificates");
        assertThat(subjectAt(securePort)).isEqualTo("CN=server");

        pki.pem("server", pki.issue("renewed"));
        Patience.await("the new certificate").until(() -> subjectAt(securePort).equals("CN=renewed"));
        assertThat(before.exists("/", false)).isNotNull();
    }

    @Test
    void theAgentUsesTheQuorumStoresAsApachesAdminServerDoes() throws Exception {
        node.awaitLog("The agent listens");
        assertThat(subjectAt(node.adminPort())).isEqualTo("CN=agent.p12");
    }

    private static Caller caller(String name, int port) throws Exception {
        return Caller.open(HARNESS, "127.0.0.1:" + port, Caller.tls(pki.trustPem(), pki.pem(name)));
    }

    private static String subjectAt(int port) throws Exception {
        try (SSLSocket socket = socket(pki.issue("ann"), port)) {
            return ((X509Certificate) socket.getSession().getPeerCertificates()[0])
                    .getSubjectX500Principal()
                    .getName();
        }
    }

    /** Empty if the server refuses. */
    private static String ruok(X509Bundle identity) throws Exception {
        SSLSocket socket = socket(identity, securePort);
        try (socket) {
            socket.getOutputStream().write("ruok".getBytes(UTF_8));
            return new String(socket.getInputStream().readNBytes(4), UTF_8);
        } catch (IOException e) {
            return "";
        }
    }

    private static SSLSocket socket(X509Bundle identity, int port) throws Exception {
        SslContextBuilder builder = SslContextBuilder.forClient()
                .sslProvider(SslProvider.JDK)
                .trustManager(pki.trustPem().toFile());
        if (identity != null) {
            builder.keyManager(identity.toKeyManagerFactory());
        }
        JdkSslContext context = (JdkSslContext) builder.build();
        SSLSocket socket = (SSLSocket) context.context().getSocketFactory().createSocket("127.0.0.1", port);
        socket.setSoTimeout((int) Patience.LIMIT.toMillis());
        return socket;
    }
}
