package io.quorate.cli.setup;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.quorate.agent.api.ConfigValues.Edit;
import io.quorate.agent.api.ConfigValues.Entry;
import io.quorate.cli.setup.Inheritance.Donor;
import io.quorate.membership.Endpoint;
import io.quorate.membership.Member;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine;

class InheritanceTest {
    private static Donor donor(int id, String settings, Edit... edits) {
        SortedMap<String, Entry> values = new TreeMap<>();
        String common = "dataDir=/data secureClientPort=2181 ssl.keyStore.location=/conf" + id + "/node.pem ";
        for (String line : (common + settings).strip().split(" ", -1)) {
            String[] pair = line.split("=", 2);
            values.put(pair[0], new Entry(pair[0], pair[1], "file", null, null, null));
        }
        return new Donor(
                Member.parse(id, "zk" + id + ":2888:3888"),
                Path.of("/conf" + id),
                new NodeValues(id, NodeValues.Sight.ALL, values, List.of(edits), null, null, null));
    }

    private static Joiner place(Inheritance inherited, Set<Endpoint> taken, String... options) {
        CommandLine init = new CommandLine(new InitCommand());
        init.parseArgs(options);
        Layout layout = (Layout) init.getMixins().get("layout");
        return Joiner.place(9, "zk9", inherited, layout, null, taken);
    }

    @Test
    void whatIsEachNodesOwnBecomesTheJoinersOwn() {
        Inheritance inherited = Inheritance.from(List.of(
                donor(1, "secureClientPortAddress=10.0.0.1 peerType=observer dynamicConfigFile=/conf1/d misspelt=****"),
                donor(2, "secureClientPortAddress=zk2")));
        Joiner joiner = place(inherited, new HashSet<>(), "--config-dir", "/etc/q");
        assertThat(joiner.node(List.of(donor(1, "").line())).zooCfg())
                .contains("secureClientPortAddress=zk9", "=/etc/q/node.pem", "server.9=zk9:2888:3888:observer\n")
                .doesNotContain("peerType", "dynamicConfigFile", "misspelt", "clientPort=");
        assertThat(inherited.warnings()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "clientPort=2182",
                "ssl.clientAuth=want",
                "client.portUnification=true",
                "enforce.auth.enabled=true",
                "skipACL=yes",
                "superUser.1=ann",
                "java.security.auth.login.config=/jaas"
            })
    void membersThatDifferOnAccessMakeNoNodeWhicheverIsOutvoted(String setting) {
        for (String majority : List.of(setting, "")) {
            String minority = majority.isEmpty() ? setting : "";
            assertThatThrownBy(
                            () -> Inheritance.from(List.of(donor(1, majority), donor(2, majority), donor(3, minority))))
                    .hasMessageContaining("differ in " + setting.split("=", 2)[0]);
        }
    }

    @Test
    void otherwiseMostMembersDecideAndThatIsSaid() {
        Inheritance inherited =
                Inheritance.from(List.of(donor(1, "tickTime=1"), donor(2, "tickTime=2"), donor(3, "tickTime=2")));
        assertThat(inherited.settings()).containsEntry("tickTime", "2");
        assertThat(inherited.warnings()).singleElement().asString().contains("1 on node 1");
    }

    @Test
    void anEditOfAccessThatIsNotAppliedYetIsRefused() {
        assertThatThrownBy(() -> Inheritance.from(List.of(donor(1, "", new Edit("ssl.clientAuth", "want", "need")))))
                .hasMessageContaining("does not run with yet");
    }

    @Test
    void jvmPropertiesGoIntoJavaEnvAndSecretsAreNamed() {
        Inheritance inherited = Inheritance.from(
                List.of(donor(1, "java.security.auth.login.config=/etc/it's ssl.keyStore.password=****")));
        Joiner joiner = place(inherited, new HashSet<>());
        assertThat(joiner.javaEnv()).isEqualTo("SERVER_JVMFLAGS='-Djava.security.auth.login.config=/etc/it'\\''s'\n");
        assertThat(joiner.namedFiles()).contains(Path.of("/etc/it's"));
        assertThat(inherited.secrets()).containsExactly("ssl.keyStore.password");
    }

    @Test
    void portsCountUpTogetherOnASharedHost() {
        Joiner joiner =
                place(Inheritance.from(List.of(donor(1, ""))), new HashSet<>(Set.of(new Endpoint("zk9", 8080))));
        assertThat(joiner.line().spec()).isEqualTo("zk9:2889:3889:observer");
        assertThat(joiner.settings())
                .containsEntry("secureClientPort", "2182")
                .containsEntry("admin.serverPort", "8081");
    }
}
