package io.quorate.acceptance.clients;

import static io.quorate.acceptance.harness.Implementation.APACHE;
import static io.quorate.acceptance.harness.Implementation.QUORATE;
import static org.assertj.core.api.Assertions.assertThat;

import io.quorate.acceptance.harness.Clients;
import io.quorate.acceptance.harness.Ensemble;
import io.quorate.acceptance.harness.Harness;
import io.quorate.acceptance.harness.Implementation;
import io.quorate.acceptance.harness.Node;
import io.quorate.acceptance.harness.Patience;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class QuorumSecurityTest {
    private static final String USERS = JaasFile.digest("QuorumServer", "user_peer=\"secret\"");

    @RegisterExtension
    final Harness harness = new Harness();

    @Test
    void apacheJoinsQuorateUnderTlsAndSasl() throws Exception {
        joins("apache", "tls+digest");
    }

    /** The lowest id cannot keep an election link that it has dialled: it must get its hello through, and be called. */
    @Tag("ecosystem")
    @ParameterizedTest
    @CsvSource({
        "apache,tls",
        "quorate,tls",
        "apache,digest",
        "quorate,digest",
        "quorate,tls+digest",
        "apache,kerberos",
        "quorate,kerberos"
    })
    void joins(String lowest, String guards) throws Exception {
        Implementation first = lowest.equals("apache") ? APACHE : QUORATE;
        Implementation others = first.isQuorate() ? APACHE : QUORATE;
        Ensemble ensemble = harness.ensemble(first, others, others).build();
        if (guards.contains("tls")) {
            Pki pki = new Pki(harness.folder());
            for (Node node : ensemble.nodes()) {
                pki.secureQuorum(node).config("fips-mode", false);
            }
        }
        if (guards.contains("digest")) {
            JaasFile jaas = digestLearner("secret");
            ensemble.nodes().forEach(node -> requireSasl(node, jaas));
        }
        if (guards.contains("kerberos")) {
            Kdc kdc = new Kdc(harness);
            JaasFile jaas = kerberos(kdc, "zkquorum/127.0.0.1");
            ensemble.nodes().forEach(node -> requireKerberos(node, jaas, kdc));
        }
        startLast(ensemble, ensemble.node(1)).awaitServing();
        Clients.create(ensemble.node(1).client(), "/a", "guarded");
        assertThat(Clients.read(ensemble.node(3).client(), "/a")).isEqualTo("guarded");
    }

    @Tag("ecosystem")
    @Test
    void tlsAndSaslAreTurnedOnANodeAtATime() throws Exception {
        Ensemble ensemble = harness.ensemble(QUORATE, APACHE, QUORATE).build();
        Pki pki = new Pki(harness.folder());
        JaasFile jaas = digestLearner("secret");
        for (Node node : ensemble.nodes()) {
            requireSasl(pki.secureQuorum(node), jaas)
                    .config("portUnification", true)
                    .config("quorum.auth.serverRequireSasl", false);
        }
        Node behind = ensemble.node(1).config("sslQuorum", false).config("quorum.auth.learnerRequireSasl", false);
        startLast(ensemble, behind).awaitServing();
        ensemble.node(2).kill();
        Clients.create(ensemble.awaitServing().node(1).client(), "/a", "mixed");
        assertThat(Clients.read(ensemble.node(3).client(), "/a")).isEqualTo("mixed");
    }

    @Tag("ecosystem")
    @ParameterizedTest
    @CsvSource({
        "wrong-host,'not for 127.0.0.1'",
        "wrong-authority,'The handshake with'",
        "plaintext,'not an SSL/TLS record'",
        "wrong-password,'quorum SASL failed'",
        "no-sasl,'the caller did not try it'"
    })
    void aNodeWithoutTheCredentialsStaysOutAndTheLogSaysWhy(String flaw, String logged) throws Exception {
        Ensemble ensemble = harness.ensemble(3, QUORATE).build();
        Pki pki = new Pki(harness.folder());
        for (Node node : ensemble.nodes()) {
            requireSasl(
                    pki.secureQuorum(node),
                    digestLearner(node.id() == 3 && flaw.equals("wrong-password") ? "x" : "secret"));
        }
        Node outsider = ensemble.node(3);
        switch (flaw) {
            case "wrong-host" -> pki.pem("node3", pki.issueForHost("node3", "elsewhere.test"));
            case "wrong-authority" -> pki.pem("node3", new Pki(harness.folder()).issue("node3"));
            case "plaintext" -> outsider.config("sslQuorum", false);
            case "no-sasl" ->
                outsider.config("quorum.auth.serverRequireSasl", false).config("quorum.auth.learnerRequireSasl", false);
            default -> {}
        }
        assertStaysOut(ensemble, outsider, logged);
    }

    @Tag("ecosystem")
    @Test
    void aKerberosPrincipalOfAnotherHostStaysOut() throws Exception {
        Ensemble ensemble = harness.ensemble(3, QUORATE).build();
        Kdc kdc = new Kdc(harness);
        for (Node node : ensemble.nodes()) {
            requireKerberos(
                    node, kerberos(kdc, node.id() == 3 ? "zkquorum/elsewhere.test" : "zkquorum/127.0.0.1"), kdc);
        }
        assertStaysOut(ensemble, ensemble.node(3), "is not a service on a member's host");
    }

    private static void assertStaysOut(Ensemble ensemble, Node outsider, String logged) throws Exception {
        startLast(ensemble, outsider);
        List<Node> members = ensemble.others(outsider);
        Patience.await("'" + logged + "' in a member's log")
                .until(() -> members.stream().anyMatch(node -> node.log().contains(logged)));
        Clients.create(members.get(0).client(), "/a", "");
        assertThat(outsider.isServing()).isFalse();
    }

    private static Node startLast(Ensemble ensemble, Node last) {
        ensemble.others(last).forEach(Node::start);
        ensemble.awaitServing();
        return last.start();
    }

    private JaasFile digestLearner(String password) throws Exception {
        return JaasFile.of(harness, USERS, JaasFile.digestUser("QuorumLearner", "peer", password));
    }

    private JaasFile kerberos(Kdc kdc, String learner) throws Exception {
        return JaasFile.of(
                harness, kdc.section("QuorumServer", "zkquorum/127.0.0.1"), kdc.section("QuorumLearner", learner));
    }

    private static void requireKerberos(Node node, JaasFile jaas, Kdc kdc) {
        requireSasl(node, jaas).jvm(kdc.jvmOption()).config("quorum.auth.kerberos.servicePrincipal", "zkquorum/_HOST");
    }

    private static Node requireSasl(Node node, JaasFile jaas) {
        return node.jvm(jaas.jvmOption())
                .config("fips-mode", false)
                .config("quorum.auth.enableSasl", true)
                .config("quorum.auth.learnerRequireSasl", true)
                .config("quorum.auth.serverRequireSasl", true);
    }
}
