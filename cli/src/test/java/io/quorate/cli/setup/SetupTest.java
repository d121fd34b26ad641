package io.quorate.cli.setup;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.quorate.cli.Invocation;
import io.quorate.cli.output.Console;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SetupTest {
    private static final String THREE = """
            dataDir=/srv/no-such-zookeeper
            clientPort=2181
            initLimit=10
            syncLimit=5
            autopurge.purgeInterval=1
            server.1=a:2888:3888
            server.2=b:2888:3888
            server.3=c:2888:3888
            """;

    @TempDir
    Path folder;

    /** Runs a command line in which @ stands for the folder, and returns all that it printed. */
    private String run(int status, String line) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        Console console = new Console(InputStream.nullInputStream(), out, out, false, false);
        try (Invocation invocation = new Invocation(console, Map.of("QUORATE_HOME", folder + "/home"))) {
            List<String> words = List.of(line.split(" ")).stream()
                    .map(word -> word.replace("@", folder.toString()))
                    .toList();
            assertThat(invocation.run(words).status()).as("%s", out).isEqualTo(status);
        }
        return out.toString(UTF_8).replace(folder + "/", "");
    }

    private void node(String name, int myid, String zooCfg) throws IOException {
        Files.createDirectories(folder.resolve(name));
        Files.writeString(folder.resolve(name + "/zoo.cfg"), zooCfg);
        Files.writeString(folder.resolve(name + "/myid"), myid + "\n");
    }

    private String read(String file) throws IOException {
        return Files.readString(folder.resolve(file));
    }

    @Test
    void whatInitWritesIsPrivateAndPassesTheStrictCheck() throws IOException {
        run(0, "init a b ::2 --observers d --out @/c --dry-run");
        assertThat(folder).isEmptyDirectory();
        run(0, "init a b ::2 --observers d --out @/c --yes");
        assertThat(run(0, "config check @/c --strict")).contains("4 configurations: 0 errors, 0 warnings");
        for (String secret : List.of("ca-key.pem", "agent.token", "node-1/node.pem", "node-4/agent.token")) {
            assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(folder.resolve("c/" + secret))))
                    .isEqualTo("rw-------");
        }
        assertThat(read("c/node-1/agent.token")).isEqualTo(read("c/node-4/agent.token"));
        assertThat(read("home/contexts/cluster.properties")).contains("a\\:2181,b\\:2181");
    }

    @Test
    void issueWarnsWhereNoClientPortTrustsTheAuthority() throws IOException {
        String warning = "take no client's certificate from this authority";
        run(0, "init a b c --tls --name tls --out @/tls --yes");
        assertThat(run(0, "cert issue app --context tls")).doesNotContain(warning);
        run(0, "init a b c --name plain --out @/plain --yes");
        assertThat(run(0, "cert issue app --context plain")).contains(warning);
        node(
                "old",
                1,
                THREE
                        + "secureClientPort=2281\nssl.keyStore.location=/zk/node.pem\nssl.trustStore.location=/zk/ca.pem\n");
        run(0, "init --from @/old/zoo.cfg --name kept --out @/kept --yes");
        assertThat(run(0, "cert issue app --context kept")).contains(warning, "kept/ca.pem");
    }

    @Test
    void theCheckRefusesWhatTheServerWould() throws IOException {
        for (String line :
                List.of("letAnySaslUserDoX=all", "authProvider.1=com.example.Ldap", "secureClientPort=2281")) {
            node("n", 1, THREE + line);
            assertThat(run(1, "config check @/n")).contains("1 error");
        }
        node("n", 1, THREE);
        Files.writeString(folder.resolve("n/java.env"), "JVMFLAGS=-Dzookeeper.letAnySaslUserDoX=all\n");
        assertThat(run(1, "config check @/n")).contains("-Dzookeeper.letAnySaslUserDoX");
    }

    @Test
    void aMissingFileIsAnErrorOnTheNodeAndUncheckedElsewhere() throws IOException {
        String keys = "agent.tokenFile=/srv/no-such-token\nflushDelay=1\n";
        node("n", 1, THREE + keys);
        assertThat(run(0, "config check @/n --strict"))
                .contains("not checked here: n/zoo.cfg:9: agent.tokenFile", "ignored: n/zoo.cfg: flushDelay");
        node("n", 1, THREE + keys + "enforce.auth.enabled=true");
        assertThat(run(1, "config check @/n")).contains("enforce.auth.schemes: it is not set");
        node("n", 1, THREE.replace("/srv/no-such-zookeeper", folder + "/n") + keys);
        assertThat(run(1, "config check @/n")).contains("error: n/zoo.cfg:9: agent.tokenFile");
        assertThat(folder.resolve("n").toFile().list()).containsOnly("zoo.cfg", "myid");
    }

    @Test
    void withTlsThereIsNoPlaintextPortAndTheContextHasACertificate() throws IOException {
        run(0, "init a b c --tls --out @/c --yes");
        assertThat(run(0, "config check @/c --strict")).contains("3 configurations: 0 errors, 0 warnings");
        assertThat(read("c/node-2/zoo.cfg")).contains("secureClientPort=2181").doesNotContain("clientPort=", ";");
        assertThat(read("home/contexts/cluster.properties")).contains("tls=true", "c/operator.pem", "c/ca.pem");
        assertThat(read("c/operator.pem")).contains("PRIVATE KEY", "CERTIFICATE");
    }

    @Test
    void aSecondRunNeverWritesANodeFromItsOptions() throws IOException {
        String three = "init localhost,localhost,localhost --in-place --client-port 1 --out @/c --yes";
        run(0, three);
        String key = read("c/node-1/node.pem");
        run(0, three);
        assertThat(run(3, three + " --tls")).contains("was written without secureClientPort=1");
        assertThat(run(3, three.replace("init ", "init d,"))).contains("was not written for d:1");
        assertThat(run(1, three + " localhost")).contains("cannot find the cluster's members");
        assertThat(read("c/node-1/node.pem")).isEqualTo(key);
        assertThat(folder.resolve("c/node-4")).doesNotExist();
    }

    @Test
    void initFromAFileAddsNothingThatApachePeersLack() throws IOException {
        node("old", 1, THREE + "clientPortAddress=a\n");
        run(0, "init --from @/old/zoo.cfg --out @/c --yes");
        assertThat(read("c/node-2/zoo.cfg"))
                .contains(THREE, "clientPortAddress=b", "agent.tokenFile=/etc/quorate/agent.token")
                .doesNotContain("sslQuorum", "sessionSecretFile", "clientPortAddress=a");
    }

    @Test
    void initRefusesWhatWouldNotWork() throws IOException {
        node("used", 1, THREE);
        assertThat(run(3, "init a --out @/used --yes")).contains("is not empty");
        assertThat(run(2, "init a a b --out @/c --yes")).contains("listed twice");
        assertThat(run(2, "init a:2181 --out @/c --yes")).contains("bare host names");
        assertThat(run(2, "init 0.0.0.0 --out @/c --yes")).contains("not an address");
        assertThat(run(2, "init a --client-port 8080 --out @/c --yes")).contains("port 8080");
        assertThat(run(2, "init a --data-dir /srv/it's --out @/c --yes")).contains("absolute path of letters");
        assertThat(run(2, "init a --in-place --data-dir /srv --out @/c --yes")).contains("--data-dir does not fit");
        assertThat(run(2, "init a --join b --out @/c --yes")).contains("need not be named");
        assertThat(folder.resolve("c")).doesNotExist();
    }

    @Test
    void theCheckComparesNodes() throws IOException {
        node("a", 1, THREE);
        node("b", 2, THREE.replace("=b:", "=0.0.0.0:"));
        node("c", 3, THREE);
        assertThat(run(0, "config check @")).contains("warning: b/zoo.cfg: server.2: a wildcard", "0 errors");
        run(1, "config check @ --strict");

        node("c", 1, THREE.replace("b:2888", "b:2889").replace("/srv", "/tmp") + "tickTime=2000\nsslQuorum=true");
        assertThat(run(1, "config check @"))
                .contains(
                        "error: myid: 1 is the id of a/zoo.cfg, c/zoo.cfg",
                        "error: server.2 differs: b:2888:3888:participant in a/zoo.cfg; b:2889:3888:participant in c/",
                        "error: sslQuorum differs",
                        "warning: tickTime differs",
                        "warning: c/zoo.cfg: dataDir: /tmp/no-such-zookeeper is in a temporary directory");
    }

    @Test
    void theCheckFindsWhatOneFileShows() throws IOException {
        node("a", 4, THREE);
        node("b", 2, THREE.replace("=c:", "=c\u200b:"));
        node("c", 3, THREE.replace("=a:", "=0.0.0.0:"));
        assertThat(run(1, "config check @"))
                .contains("has no server.4 line", "U+200B", "error: c/zoo.cfg: server.1: a wildcard");
        assertThat(run(2, "config check @/missing.cfg")).contains("no such file");
    }
}
