package io.quorate.acceptance.clients;

import static io.quorate.acceptance.harness.Implementation.QUORATE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.netty.handler.ssl.util.InsecureTrustManagerFactory;
import io.quorate.acceptance.harness.Harness;
import io.quorate.acceptance.harness.Node;
import io.quorate.client.session.PasswordSource;
import io.quorate.client.session.SessionPasswords;
import io.quorate.config.ConfigException;
import io.quorate.config.ConfigLoader;
import io.quorate.security.Security;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLSocket;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SecuritySettingsTest {
    @RegisterExtension
    static final Harness HARNESS = new Harness();

    private static final String TLS =
            "secureClientPort=2281 ssl.keyStore.location=@/node.pem ssl.trustStore.location=@/ca.pem ";

    private static Path folder;

    @BeforeAll
    static void writeFiles() throws Exception {
        folder = HARNESS.folder();
        Pki pki = new Pki(folder);
        String pem = Files.readString(pki.pem("node"));
        Files.writeString(folder.resolve("saved.pem"), "\ufeff" + pem.replaceAll("\\R", "\r\n") + "\r\n\r\n");
        pki.store("node.p12", "PKCS12");
        pki.store("node.jks", "JKS");
        Files.writeString(folder.resolve("short"), "abc\n");
        Files.writeString(folder.resolve("jaas"), JaasFile.digest("Server", "user_ann=\"hunter2\""));
        Files.writeString(folder.resolve("broken"), JaasFile.digest("Server", "user_ann \"hunter2\""));
        Files.writeString(folder.resolve("custom"), "Server { com.example.Module required; };");
        Files.writeString(
                folder.resolve("peers"), JaasFile.digest("QuorumServer", "") + JaasFile.digest("QuorumLearner", ""));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            secureClientPort=2281                                      | ssl.keyStore.location: it is not set
            sslQuorum=true ssl.quorum.keyStore.location=@/node.pem     | ssl.quorum.trustStore.location: it is not set
            TLS ssl.keyStore.location=@/missing.pem                    | missing.pem does not exist
            TLS ssl.keyStore.location=@/ca.pem                         | PKCS#8
            TLS ssl.keyStore.location=@/short                          | ssl.keyStore.type
            TLS ssl.keyStore.type=BCFKS                                | Convert the store to PKCS12
            TLS ssl.keyStore.location=@/node.p12 ssl.keyStore.password=hunter2 | Check its type and password
            TLS ssl.trustStore.location=@/node.jks ssl.trustStore.password=hunter2 | Check its type and password
            TLS ssl.clientAuth=maybe                                   | need, want or none
            TLS ssl.ciphersuites=TLS_MADE_UP                           | does not have TLS_MADE_UP
            TLS ssl.enabledProtocols=TLSv9                             | does not have TLSv9
            TLS ssl.context.supplier.class=com.example.Supplier        | no custom class
            TLS ssl.authProvider=custom                                | only x509
            authProvider.1=com.example.Provider                        | authProvider.1
            sessionRequireClientSASLAuth=true                          | needs a section 'Server'
            enforce.auth.enabled=true                                  | enforce.auth.schemes: it is not set
            enforce.auth.enabled=true enforce.auth.schemes=x509        | scheme x509
            DigestAuthenticationProvider.digestAlg=ROT13               | no such algorithm
            letAnySaslUserDoX=anyone                                   | Name the users
            quorate.sessionSecretFile=@/short                          | fewer than 16 bytes
            JAAS=@/missing                                             | cannot read
            JAAS=@/broken                                              | Line 1
            JAAS=@/custom                                              | com.example.Module
            JAAS=@/jaas fips-mode=true                                 | forbids DIGEST-MD5
            JAAS=@/jaas sasl.serverconfig=Other                        | section 'Other'
            JAAS=@/jaas security.auth_to_local=RULE:[1:$2]             | beyond $1
            JAAS=@/jaas quorum.auth.enableSasl=true                    | section 'QuorumServer'
            JAAS=@/peers quorum.auth.enableSasl=true quorum.auth.learnerRequireSasl=true | lacks username
            quorum.auth.serverRequireSasl=true                         | needs quorum.auth.learnerRequireSasl
            """)
    void aSettingThatCannotBeHonouredIsRefusedWithItsCause(String settings, String cause) {
        assertThatThrownBy(() -> load(settings))
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining(cause)
                .hasMessageNotContaining("hunter2");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            TLS ssl.keyStore.location=@/saved.pem
            TLS ssl.keyStore.location=@/node.jks ssl.keyStore.password=store-password ssl.keyStore.type=jks
            TLS ssl.trustStore.location=@/node.p12 ssl.trustStore.password=store-password ssl.crl=true
            TLS ssl.trustStore.location= ssl.clientAuth=NONE ssl.protocol=TLSv1.2
            TLS ssl.sslProvider=OPENSSL ssl.ciphersuites=ECDHE-RSA-AES128-GCM-SHA256 ssl.protocol=tlsv1.2
            TLS ssl.ciphersuites=SSL_RSA_WITH_RC4_128_MD5,TLS_AES_128_GCM_SHA256 ssl.enabledProtocols=TLSv1.3,TLSv9
            """)
    void storesAreReadAsPeopleSaveThem(String settings) throws Exception {
        try (Security security = load(settings)) {
            assertThat(security.aclSchemes()).containsExactlyInAnyOrder("ip", "digest", "x509");
        }
    }

    @Test
    void theSessionSecretIsTheSameWhateverEditorSavedIt() throws Exception {
        String secret = "0123456789abcdef0123456789abcdef";
        Files.writeString(folder.resolve("plain"), secret, UTF_8);
        Files.writeString(folder.resolve("edited"), "\ufeff" + secret + " \r\n\r\n", UTF_8);
        try (Security plain = load("quorate.sessionSecretFile=@/plain");
                Security edited = load("quorate.sessionSecretFile=@/edited");
                Security none = load("tickTime=2000")) {
            assertThat(((PasswordSource.Fixed) edited.sessionPasswords())
                            .passwords()
                            .of(7))
                    .isEqualTo(((PasswordSource.Fixed) plain.sessionPasswords())
                            .passwords()
                            .of(7))
                    .isNotEqualTo(SessionPasswords.derived().of(7));
            assertThat(none.sessionPasswords()).isInstanceOf(PasswordSource.Cluster.class);
        }
    }

    @Test
    void aRefusedSettingStopsTheProcessWithStatus2() {
        Node node = HARNESS.ensemble(QUORATE)
                .config("client.portUnification", true)
                .build()
                .node(1);
        assertThat(node.start().awaitExit()).isEqualTo(2);
        assertThat(node.log()).contains("ssl.keyStore.location").doesNotContain("\tat ");
    }

    @Test
    void aKeyStoreThatIsNotThereYetEndsTheProcessWithAStatusThatSystemdRetries() {
        Node node = HARNESS.ensemble(QUORATE)
                .config("client.portUnification", true)
                .config("ssl.clientAuth", "none")
                .config("ssl.keyStore.location", folder.resolve("unmounted/node.pem"))
                .build()
                .node(1);
        assertThat(node.start().awaitExit()).isEqualTo(1);
        assertThat(node.log()).contains("node.pem does not exist");
    }

    @Test
    void aKdcThatIsDownEndsTheProcessWithAStatusThatSystemdRetries() throws Exception {
        Kdc kdc = new Kdc(HARNESS);
        JaasFile jaas = JaasFile.of(HARNESS, kdc.section("Server", "zookeeper/localhost"));
        kdc.stop();
        Node node = HARNESS.ensemble(QUORATE).build().node(1).jvm(kdc.jvmOption(), jaas.jvmOption());
        assertThat(node.start().awaitExit()).isEqualTo(1);
        assertThat(node.log()).contains("the login of section 'Server' failed").doesNotContain("\tat ");
    }

    @Test
    void noPortLetsACallerRenegotiate() throws Exception {
        int securePort = HARNESS.freePort();
        Node node = HARNESS.ensemble(QUORATE)
                .config("standaloneEnabled", false)
                .build()
                .node(1);
        node.members(List.of(node))
                .config("secureClientPort", securePort)
                .config("secureClientPortAddress", "127.0.0.1")
                .config("client.portUnification", true)
                .config("sslQuorum", true)
                .config("agent.tls.certFile", folder.resolve("node.pem"))
                .config("agent.tls.keyFile", folder.resolve("node.pem"));
        for (String family : List.of("ssl.", "ssl.quorum.")) {
            node.config(family + "keyStore.location", folder.resolve("node.pem"))
                    .config(family + "trustStore.location", folder.resolve("ca.pem"))
                    .config(family + "clientAuth", "none");
        }
        node.start().awaitServing().awaitLog("The agent listens");
        SSLContext context = SSLContext.getInstance("TLSv1.2");
        context.init(null, InsecureTrustManagerFactory.INSTANCE.getTrustManagers(), null);
        for (int port :
                List.of(securePort, node.clientPort(), node.electionPort(), node.quorumPort(), node.adminPort())) {
            try (SSLSocket socket = (SSLSocket) context.getSocketFactory().createSocket("127.0.0.1", port)) {
                socket.setSoTimeout(60_000);
                socket.startHandshake();
                assertThatThrownBy(() -> {
                            socket.startHandshake();
                            assertThat(socket.getInputStream().read()).isEqualTo(-1);
                        })
                        .as("port %d", port)
                        .isInstanceOf(SSLException.class)
                        .hasMessageContaining("handshake_failure");
            }
        }
        node.kill();
    }

    /** In the settings, @ is the folder of files, TLS a working set of keys and JAAS the JAAS file's property. */
    private static Security load(String settings) throws Exception {
        Node node = HARNESS.ensemble(3, QUORATE).build().node(1);
        Map<String, String> properties = new HashMap<>();
        for (String setting : settings.replace("TLS ", TLS).split(" ", -1)) {
            String[] pair = setting.replace("@", folder.toString()).split("=", 2);
            if (pair[0].equals("JAAS")) {
                properties.put("java.security.auth.login.config", pair[1]);
            } else if (pair.length == 2) {
                node.config(pair[0], pair[1]);
            }
        }
        return new Security(ConfigLoader.load(node.configFile(), properties));
    }
}
