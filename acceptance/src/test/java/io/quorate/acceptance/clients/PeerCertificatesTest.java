package io.quorate.acceptance.clients;

import static io.quorate.acceptance.harness.Implementation.QUORATE;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.netty.pkitesting.CertificateBuilder;
import io.netty.pkitesting.X509Bundle;
import io.quorate.acceptance.harness.Ensemble;
import io.quorate.acceptance.harness.Harness;
import io.quorate.acceptance.harness.Node;
import io.quorate.security.Tls;
import io.quorate.wire.WireWriter;
import io.quorate.zab.message.Hello;
import io.quorate.zab.message.Notification;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLException;
import javax.net.ssl.TrustManager;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Who gets an answer from a member's election port, where every reverse record is wrong. */
class PeerCertificatesTest {
    @RegisterExtension
    static final Harness HARNESS = new Harness();

    private static Pki pki;
    private static Node node;

    @BeforeAll
    static void start() throws Exception {
        // The first name of an address is its reverse record. zk3.set.test does not resolve yet.
        Path hosts = Files.write(
                HARNESS.folder().resolve("hosts"),
                List.of(
                        "127.0.0.1 localhost",
                        "127.0.0.2 wrong2.test zk2.far.test",
                        "127.0.0.4 wrong4.test zk4.far.test",
                        "127.0.0.5 old.legacy.test"));
        Ensemble ensemble = HARNESS.ensemble(3, QUORATE).build();
        pki = new Pki(HARNESS.folder());
        node = pki.secureQuorum(ensemble.node(1))
                .config("server.2", "zk2.far.test:" + ensemble.freePort() + ":" + ensemble.freePort())
                .config("server.3", "zk3.set.test:" + ensemble.freePort() + ":" + ensemble.freePort())
                .jvm("-Djdk.net.hosts.file=" + hosts);
        pki.pem("node1", pki.sign(named(Pki.draft("node1"), "*.set.test")));
        node.start().awaitLog("The agent listens");
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            a member at its address              | node   | zk2.far.test    | 127.0.0.2 | 2 | true
            a member that has moved              | node   | zk2.far.test    | 127.0.0.9 | 2 | true
            a member that does not resolve yet   | node   | zk3.set.test    | 127.0.0.9 | 3 | true
            a joiner at its address              | node   | zk4.far.test    | 127.0.0.4 | 4 | true
            a joiner elsewhere                   | node   | zk4.far.test    | 127.0.0.9 | 4 | false
            the new holder of an id              | node   | zk4.far.test    | 127.0.0.4 | 3 | true
            a member under the id of another     | node   | zk2.far.test    | 127.0.0.2 | 3 | false
            a joiner with the cluster wildcard   | node   | *.set.test      | 127.0.0.9 | 4 | true
            another wildcard at a member address | node   | *.far.test      | 127.0.0.2 | 2 | true
            another wildcard elsewhere           | node   | *.far.test      | 127.0.0.9 | 2 | false
            a right reverse record               | node   | *.legacy.test   | 127.0.0.5 | 5 | true
            a common name at its address         | common | zk2.far.test    | 127.0.0.2 | 2 | true
            a common name elsewhere              | common | zk2.far.test    | 127.0.0.9 | 2 | false
            a client called as a member is       | client | zk2.far.test    | 127.0.0.2 | 2 | false
            a client called as its address       | client | 127.0.0.2       | 127.0.0.2 | 2 | false
            """)
    void callers(String who, String kind, String name, String from, long id, boolean answered) throws Exception {
        CertificateBuilder draft = Pki.draft(name);
        switch (kind) {
            case "node" -> named(draft, name);
            case "client" -> draft.addExtendedKeyUsageClientAuth();
            default -> {}
        }
        assertThat(answers(node, pki.sign(draft), from, id)).isEqualTo(answered);
    }

    @Test
    void aClientOfOurAuthorityIsNoPeerEvenWhereNamesAreNotChecked() throws Exception {
        Node lax = pki.secureQuorum(HARNESS.ensemble(3, QUORATE).build().node(2))
                .config("ssl.quorum.clientHostnameVerification", false);
        lax.start().awaitLog("The agent listens");
        CertificateBuilder client =
                named(Pki.draft("app"), Tls.CLIENT_ONLY_HOST).addExtendedKeyUsageClientAuth();
        assertThat(answers(lax, pki.sign(client), "127.0.0.9", 3)).isFalse();
        assertThat(answers(lax, pki.issueForHost("any", "any.test"), "127.0.0.9", 3))
                .isTrue();
    }

    @Test
    void aMemberKeepsItsCertificateRatherThanTakeOneThatItsPeersWouldRefuse() throws Exception {
        Node member = pki.secureQuorum(HARNESS.ensemble(3, QUORATE).build().node(3));
        member.start().awaitLog("The agent listens");
        pki.pem("node3", pki.issueForHost("node2", "zk2.far.test"));
        member.awaitLog("the certificate is for [zk2.far.test], not for " + member.host());
        pki.pem(
                "node3",
                pki.sign(Pki.draft("node3").addSanIpAddress(member.host()).addExtendedKeyUsageServerAuth()));
        member.awaitLog("lacks the extended key usage clientAuth");
        assertThat(member.log()).doesNotContain("Reloaded");

        pki.pem("node3");
        member.awaitLog("Reloaded the stores of ssl.quorum.");
    }

    /** In DER, since the builder takes no wildcard. */
    private static CertificateBuilder named(CertificateBuilder draft, String name) {
        String names = "0" + (char) (name.length() + 2) + (char) 0x82 + (char) name.length() + name;
        return draft.addExtensionOctetString("2.5.29.17", false, names.getBytes(ISO_8859_1));
    }

    private static boolean answers(Node node, X509Bundle caller, String from, long id) throws Exception {
        SSLContext tls = SSLContext.getInstance("TLS");
        tls.init(caller.toKeyManagerFactory().getKeyManagers(), new TrustManager[] {caller.toTrustManager()}, null);
        try (Socket socket =
                tls.getSocketFactory().createSocket(node.host(), node.electionPort(), InetAddress.getByName(from), 0)) {
            socket.setSoTimeout(60_000);
            WireWriter out = new WireWriter();
            new Hello(id, from + ":1").write(out);
            Notification.writeQuery(out);
            socket.getOutputStream().write(out.toByteArray());
            return socket.getInputStream().read() >= 0;
        } catch (SSLException | SocketException refused) {
            return false;
        }
    }
}
