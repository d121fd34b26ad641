package io.quorate.acceptance.node;

import static org.assertj.core.api.Assertions.assertThat;

import io.quorate.acceptance.harness.Child;
import io.quorate.acceptance.harness.Cli;
import io.quorate.acceptance.harness.Folders;
import io.quorate.acceptance.harness.Harness;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** {@code install.sh} on a host that runs Apache and has just got the Debian package. Needs root. */
@Tag("tools")
class InstallTest {
    /** The host has an /etc and a /var of its own. */
    private static final String HOST = """
            mkdir "$0/etc"
            mount -t tmpfs -o mode=755 none "$0/etc"
            cp -a /etc/. "$0/etc"
            mount --bind "$0/etc" /etc
            mount -t tmpfs -o mode=755 none /var
            mount -t tmpfs -o mode=755 none /run
            mkdir /var/lib /var/log
            getent passwd zookeeper >/dev/null || useradd --system --user-group zookeeper
            install -d -o zookeeper -m 755 /var/lib/zookeeper /var/lib/zookeeper/version-2
            echo 2 >/var/lib/zookeeper/myid
            install -o zookeeper -m 600 /dev/null /etc/zk.jks
            sh "$1" configure
            exec 2>&1
            """;

    @RegisterExtension
    final Harness harness = new Harness();

    private final Cli cli = harness.cli();

    private String onHost(String user, String script) throws IOException {
        Path old = Files.writeString(cli.home().resolve("zoo.cfg"), """
                dataDir=/var/lib/zookeeper
                clientPort=2181
                initLimit=10
                syncLimit=5
                ssl.quorum.keyStore.location = /etc/zk.jks
                server.1=a:2888:3888
                server.2=b:2888:3888
                """);
        Files.writeString(cli.home().resolve("java.env"), "ZK_SERVER_HEAP=500\n");
        cli.run("init", "--from", old.toString(), "--user", user, "--yes").assertExit(0);
        return Child.output(new ProcessBuilder(
                "unshare",
                "--mount",
                "sh",
                "-ec",
                HOST + script,
                cli.home().resolve("cluster/node-2").toString(),
                Folders.repository()
                        .resolve("cli/src/main/dist/debian/postinst")
                        .toString()));
    }

    @Test
    void apachesUserCanReadEveryFileAndRewriteItsMembers() throws IOException {
        assertThat(onHost("zookeeper", """
                        "$0/install.sh"
                        runuser -u zookeeper -- sh -ec 'cd /etc/quorate; cat * >/dev/null; echo *; touch zoo.cfg.tmp'
                        runuser -u quorate -- cat /etc/quorate/agent.token || true
                        """))
                .contains("Installed node 2", "agent.token ca.pem java.env node.pem zoo.cfg", "Permission denied");
    }

    @Test
    void aUserWhoDoesNotOwnTheDataIsRefused() throws IOException {
        assertThat(onHost("quorate", "\"$0/install.sh\" || echo status $? with $(ls /etc/quorate | wc -l) files"))
                .contains("quorate cannot write in /var/lib/zookeeper", "status 3 with 0 files");
    }

    @Test
    void aKeyStoreThatTheUserCannotReadIsNamed() throws IOException {
        assertThat(onHost("zookeeper", "chown root /etc/zk.jks; \"$0/install.sh\" || echo status $?"))
                .contains("zookeeper cannot read /etc/zk.jks", "status 3")
                .doesNotContain("Installed");
    }
}
