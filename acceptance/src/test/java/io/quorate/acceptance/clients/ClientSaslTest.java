package io.quorate.acceptance.clients;

import static io.quorate.acceptance.harness.Implementation.QUORATE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.quorate.acceptance.harness.Clients;
import io.quorate.acceptance.harness.Harness;
import io.quorate.acceptance.harness.Node;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.Watcher.Event.KeeperState;
import org.apache.zookeeper.ZooDefs.Ids;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.client.ZKClientConfig;
import org.apache.zookeeper.server.auth.DigestAuthenticationProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class ClientSaslTest {
    @RegisterExtension
    final Harness harness = new Harness();

    @Test
    void digestUsersGetTheirOwnRightsAndNobodyElseGetsIn() throws Exception {
        JaasFile jaas = JaasFile.of(
                        harness,
                        JaasFile.digest("Server", "user_ann=\"a\" user_super=\"s\" user_root=\"r\""),
                        JaasFile.digestUser("Ann", "ann", "a"),
                        JaasFile.digestUser("Super", "super", "s"),
                        JaasFile.digestUser("Root", "root", "r"),
                        JaasFile.digestUser("Wrong", "ann", "guess"),
                        JaasFile.digestUser("Unknown", "nobody", ""))
                .useForClients(harness);
        Node node = harness.ensemble(QUORATE)
                .jvm(jaas.jvmOption())
                .config("authProvider.1", "org.apache.zookeeper.server.auth.SASLAuthenticationProvider")
                .config("sessionRequireClientSASLAuth", true)
                .config("superUser.2", "root")
                .config(
                        "DigestAuthenticationProvider.superDigest",
                        DigestAuthenticationProvider.generateDigest("su:pw"))
                .start()
                .node(1);

        Caller ann = caller(node, "Ann");
        ann.await(KeeperState.SaslAuthenticated)
                .create("/ann", new byte[0], Ids.CREATOR_ALL_ACL, CreateMode.PERSISTENT);
        assertThat(ann.identities()).containsExactly("sasl:ann");
        assertThat(Clients.read(caller(node, "Root").connected(), "/ann")).isEmpty();

        ZooKeeper namedSuper = caller(node, "Super").connected();
        assertThatThrownBy(() -> Clients.read(namedSuper, "/ann")).isInstanceOf(KeeperException.NoAuthException.class);
        namedSuper.addAuthInfo("digest", "su:pw".getBytes(UTF_8));
        assertThat(Clients.read(namedSuper, "/ann")).isEmpty();

        caller(node, "Wrong").await(KeeperState.AuthFailed);
        caller(node, "Unknown").await(KeeperState.AuthFailed);
        ZooKeeper anonymous =
                Caller.open(harness, node.address(), new ZKClientConfig()).connected();
        assertThatThrownBy(() -> anonymous.exists("/", false))
                .isInstanceOf(KeeperException.SessionClosedRequireAuthException.class);
    }

    @Test
    void kerberosPrincipalsAreShortenedByTheRules() throws Exception {
        Kdc kdc = new Kdc(harness);
        JaasFile jaas = JaasFile.of(
                        harness,
                        kdc.section("Server", "zookeeper/localhost"),
                        kdc.section("Ann", "ann"),
                        kdc.section("Broker", "kafka-7/broker.test"))
                .useForClients(harness);
        Node node = harness.ensemble(QUORATE)
                .jvm(jaas.jvmOption(), kdc.jvmOption())
                .config("kerberos.removeHostFromPrincipal", true)
                .config("kerberos.removeRealmFromPrincipal", true)
                .config("security.auth_to_local", "RULE:[2:$1@$0](kafka-.*@QUORATE.TEST)s/-.*// DEFAULT")
                .start()
                .node(1);

        Caller ann = caller(node, "Ann");
        ann.await(KeeperState.SaslAuthenticated)
                .create("/ann", new byte[0], Ids.CREATOR_ALL_ACL, CreateMode.PERSISTENT);
        assertThat(ann.identities()).containsExactly("sasl:ann");

        Caller broker = caller(node, "Broker");
        assertThatThrownBy(() -> Clients.read(broker.connected(), "/ann"))
                .isInstanceOf(KeeperException.NoAuthException.class);
        assertThat(broker.identities()).containsExactly("sasl:kafka");
    }

    private Caller caller(Node node, String section) throws Exception {
        return Caller.open(harness, node.address(), Caller.sasl(section));
    }
}
