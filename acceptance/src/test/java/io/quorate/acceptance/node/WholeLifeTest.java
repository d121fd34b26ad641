package io.quorate.acceptance.node;

import static io.quorate.acceptance.harness.Implementation.LIGHT_JVM;
import static org.assertj.core.api.Assertions.assertThat;

import io.quorate.acceptance.harness.Child;
import io.quorate.acceptance.harness.Folders;
import io.quorate.acceptance.harness.Harness;
import io.quorate.acceptance.harness.Implementation;
import io.quorate.acceptance.harness.Patience;
import io.quorate.server.Build;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** One TLS-only cluster from its first command to its recovery, run from the manual by an ordinary user. */
@Tag("tools")
class WholeLifeTest {
    private static final String NEXT_VERSION = "99.0.1";

    @RegisterExtension
    final Harness harness = new Harness();

    private final Path folder = harness.folder();
    private final Path acknowledged = folder.resolve("acknowledged");
    private Site site;
    private Child billing;

    @Test
    void nothingAcknowledgedIsLost() throws IOException {
        try (Site hosts = new Site(folder, 6)) {
            site = hosts;
            site.boot(Folders.repository().resolve("cli/target/quorate_" + Build.CURRENT.version() + "_all.deb"));
            init();
            startBilling();
            for (Step step : List.<Step>of(
                    this::addObservers,
                    this::replaceAVoter,
                    this::changeASetting,
                    this::rotateCertificates,
                    this::rotateTheToken,
                    this::upgrade,
                    this::backUp)) {
                step.run();
                awaitHealthy();
                awaitWrites();
            }
            billing.close();
            awaitHealthy();
            loseTwoVotersAndRecover();
            for (int host : List.of(4, 5, 6)) {
                assertHasEveryWrite(host);
            }
        }
    }

    private interface Step {
        void run() throws IOException;
    }

    private void init() {
        site.follow("getting-started.md", """
                quorate init zk1.example.com zk2.example.com zk3.example.com --name prod --tls --yes""");
        String install = """
                scp -rp prod/node-1 zk1.example.com:
                ssh zk1.example.com 'sudo node-1/install.sh && sudo systemctl enable --now quorate && rm -r node-1'""";
        site.follow("getting-started.md", install);
        install(2);
        install(3);
        awaitHealthy();
        site.run("quorate create /billing ''");
        site.follow("rotation.md", "quorate cert issue billing");
    }

    private void install(int node) {
        site.run("""
                scp -rp prod/node-N zkN.example.com:
                ssh zkN.example.com 'sudo node-N/install.sh && sudo systemctl enable --now quorate && rm -r node-N'
                """.replace("N", Integer.toString(node)));
    }

    /** Joins a host, and returns the server line that {@code init} says to add. */
    private String join(int node) {
        String advice = site.run("quorate init --join zk" + node + ".example.com --yes");
        install(node);
        return first("'" + node + "=\\S+'", advice);
    }

    private void addObservers() {
        site.run("quorate observer add " + join(4) + " --yes");
        site.run("quorate observer add " + join(5) + " --yes");
    }

    private void replaceAVoter() {
        site.lose(1);
        site.run("quorate member replace 1 " + join(6) + " --yes");
        assertThat(site.run("quorate member list")).contains("zk6").doesNotContain("zk1");
    }

    private void changeASetting() {
        onEach("2 3 4 5 6", "echo snapCount=5000 | sudo tee -a /etc/quorate/zoo.cfg");
        assertThat(site.run("! quorate config diff")).contains("snapCount", "5000");
        site.follow("operations.md", "quorate restart --rolling --yes");
        site.follow("configuration.md", "quorate config diff");
        assertThat(site.run("quorate config show")).containsPattern("snapCount.*5000");
    }

    private void rotateCertificates() throws IOException {
        String before = site.run("cat prod/ca.pem").strip();
        site.follow("rotation.md", "quorate cert renew --yes");
        assertThat(site.run("quorate cert renew --new-authority --yes || echo status $?"))
                .contains("billing", "status 3");
        site.follow("rotation.md", "quorate cert issue billing");
        billing.close();
        startBilling();
        site.follow("rotation.md", "quorate cert renew --yes\nquorate cert status");
        assertThat(site.run("ssh zk4.example.com sudo cat /etc/quorate/ca.pem"))
                .contains("BEGIN CERTIFICATE")
                .doesNotContain(before);
    }

    private void rotateTheToken() {
        site.run("cp prod/agent.token old.token");
        site.follow("rotation.md", """
                new=$(openssl rand -hex 32)
                printf '[tokens]\\nold admin %s\\nnew admin %s\\n' "$(cat prod/agent.token)" "$new" > both.token""");
        String replace = "ssh zk$n.example.com 'sudo tee /etc/quorate/agent.token >/dev/null'";
        site.run("for n in 2 3 4 5 6; do " + replace + " <both.token; done");
        site.run("sed -n 's/^new admin //p' both.token >prod/agent.token; quorate cert status");
        site.run("for n in 2 3 4 5 6; do " + replace + " <prod/agent.token; done; quorate cert status");
        assertThat(site.run("quorate config show --token-file old.token && echo taken || echo refused"))
                .endsWith("refused\n");
    }

    private void upgrade() {
        site.run("""
                dpkg-deb --raw-extract /mnt/quorate.deb next
                sed -i 's/^Version:.*/Version: NEXT/' next/DEBIAN/control
                mkdir -p io/quorate/server
                printf 'version=NEXT\\nbuilt=2099-01-01 00:00\\n' >io/quorate/server/build.properties
                jar --update --file next/usr/share/quorate/lib/server/quorate-server-core-*.jar io
                dpkg-deb -Znone --root-owner-group --build next next.deb
                sudo cp next.deb /mnt
                quorate upgrade --to NEXT --soak 2s --yes --exec \\
                  'ssh "$QUORATE_NODE_HOST" "sudo dpkg --install /mnt/next.deb && sudo systemctl restart quorate"'
                """.replace("NEXT", NEXT_VERSION));
        assertThat(site.run("quorate status").lines().filter(line -> line.contains(NEXT_VERSION)))
                .hasSize(5);
    }

    private void backUp() {
        site.run("quorate backup zookeeper.tar.gz");
        site.run("quorate restore zookeeper.tar.gz");
    }

    private void loseTwoVotersAndRecover() {
        site.lose(2);
        site.lose(3);
        Patience.await("the loss of the quorum")
                .until(() -> !site.run("quorate status || true").contains("leading"));
        String best = "zk" + first("(?<=\\nnode )\\d", site.run("! quorate recover")) + ".example.com";
        onEach("4 5 6", "sudo systemctl stop quorate");
        String advice =
                site.run("ssh " + best + " sudo quorate recover /etc/quorate/zoo.cfg --archive recovered.tar.gz --yes");
        site.run("ssh " + best + " sudo cat recovered.tar.gz >recovered.tar.gz");
        for (String host : List.of("zk4.example.com", "zk5.example.com", "zk6.example.com")) {
            if (!host.equals(best)) {
                site.run("scp recovered.tar.gz " + host + ":");
                site.run("ssh " + host + " sudo quorate restore recovered.tar.gz /etc/quorate/zoo.cfg --yes "
                        + first("--epoch \\w+", advice));
            }
        }
        onEach(
                "4 5 6",
                "sudo sed -i -e '/^server.[23]=/d' -e s/:observer/:participant/"
                        + " $(sudo sed -n s/^dynamicConfigFile=//p /etc/quorate/zoo.cfg)");
        onEach("4 5 6", "sudo systemctl start quorate");
        awaitHealthy();
    }

    private void assertHasEveryWrite(int host) throws IOException {
        String listed = site.run("quorate ls /billing --context prod -s zk" + host + ".example.com:2181");
        assertThat(listed.lines().map(name -> "/billing/" + name).toList()).containsAll(writes());
    }

    private void onEach(String hosts, String command) {
        site.run("for n in " + hosts + "; do ssh zk$n.example.com '" + command.replace("'", "'\\''") + "'; done");
    }

    private void startBilling() throws IOException {
        site.run("sudo cp prod/clients/billing/client.pem prod/clients/billing/ca.pem /mnt");
        List<String> options = new ArrayList<>(LIGHT_JVM);
        options.add("-Djdk.net.hosts.file=hosts");
        Files.readAllLines(Folders.repository().resolve("docs/rotation.md")).stream()
                .filter(line -> line.startsWith("-Dzookeeper."))
                .forEach(options::add);
        ProcessBuilder client = Implementation.java(
                options,
                System.getProperty("java.class.path"),
                Billing.class.getName(),
                "zk2.example.com:2181,zk3.example.com:2181");
        billing = harness.own(new Child(site.atTheDesk(client)
                .directory(folder.toFile())
                .redirectOutput(Redirect.appendTo(acknowledged.toFile()))
                .redirectErrorStream(true)));
        awaitWrites();
    }

    private List<String> writes() throws IOException {
        return Files.readAllLines(acknowledged).stream()
                .filter(line -> line.startsWith("/billing/"))
                .toList();
    }

    private void awaitWrites() throws IOException {
        int goal = writes().size() + 5;
        Patience.await("the application's writes")
                .until(() -> !billing.process().isAlive() || writes().size() >= goal);
        assertThat(billing.process().isAlive())
                .as("the application, which printed:%n%s", Files.readString(acknowledged))
                .isTrue();
    }

    private void awaitHealthy() {
        Patience.await("a healthy cluster")
                .ignoreExceptionsInstanceOf(AssertionError.class)
                .until(() -> site.run("quorate status").contains("healthy"));
    }

    private static String first(String pattern, String text) {
        assertThat(text).containsPattern(pattern);
        return Pattern.compile(pattern)
                .matcher(text)
                .results()
                .map(MatchResult::group)
                .findFirst()
                .orElseThrow();
    }
}
