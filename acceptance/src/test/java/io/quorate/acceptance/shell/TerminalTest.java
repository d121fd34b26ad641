package io.quorate.acceptance.shell;

import static io.quorate.acceptance.harness.Implementation.APACHE;
import static org.assertj.core.api.Assertions.assertThat;

import io.quorate.acceptance.harness.Clients;
import io.quorate.acceptance.harness.Ensemble;
import io.quorate.acceptance.harness.Harness;
import io.quorate.acceptance.harness.Node;
import io.quorate.acceptance.harness.Patience;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.zookeeper.ZooKeeper;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The interactive shell, in tmux. */
@Tag("tools")
class TerminalTest {
    @RegisterExtension
    static final Harness harness = new Harness();

    static Ensemble ensemble;
    static ZooKeeper client;

    final Path home = harness.folder();

    @BeforeAll
    static void start() throws Exception {
        ensemble = harness.ensemble(3, APACHE).start();
        client = ensemble.client();
        for (String path : new String[] {"/brokers", "/brokers/ids", "/brokers/two words", "/brokers/two words/x"}) {
            Clients.create(client, path, "data of " + path);
        }
    }

    Tmux shell(String server) throws Exception {
        return Tmux.open(harness, home, "quorate -s " + server).awaitEnd("healthy />");
    }

    @Test
    void completesHighlightsAndChangesZnode() throws Exception {
        Tmux tmux = shell(ensemble.connectString());
        tmux.type("cd /bro")
                .press("Tab")
                .awaitEnd("cd /brokers/")
                .press("Enter")
                .awaitEnd("healthy /brokers>");
        tmux.type("get tw")
                .press("Tab")
                .awaitEnd("get two\\ words/")
                .press("Tab")
                .awaitEnd("words/x");
        tmux.press("Enter").awaitText("data of /brokers/two words/x").awaitEnd("/brokers>");
        tmux.type("can-s").press("Tab").awaitEnd("can-stop").press("Tab").awaitText("(leading)");
        tmux.press("C-c").awaitEnd("/brokers>");
        tmux.type("restart --roll").press("Tab").awaitEnd("restart --rolling");
        tmux.type("--wrong ").awaitEnd("--wrong");
        assertThat(tmux.screenWithColours()).contains("\033[36m--rolling", "\033[31m--wrong");
        tmux.press("C-c").awaitEnd("/brokers>").enter("cd nowhere").awaitText("/brokers/nowhere: no such znode");
        tmux.awaitEnd("/brokers>").press("C-d").awaitEnd("ended 0");
    }

    @Test
    void ctrlCCancelsTheCommandAndNotTheShell() throws Exception {
        Tmux tmux = shell(ensemble.connectString());
        tmux.enter("watch -r /live").awaitEnd("Watching /live");
        Clients.create(client, "/live", "");
        tmux.awaitText("created   /live").press("C-c").awaitEnd("healthy />");
        tmux.enter("deleteall /live").awaitEnd("Delete? [y/N]").press("C-c").awaitText("not confirmed");
        tmux.awaitEnd("/>")
                .enter("get -w /live")
                .awaitEnd("/live\n\n" + prompt(tmux))
                .type("pw");
        client.setData("/live", null, -1);
        tmux.awaitText("watch: changed /live").awaitEnd("/> pw").press("C-c").awaitEnd("/>");
        tmux.enter("deleteall /live").awaitEnd("Delete? [y/N]").enter("y").awaitText("Deleted 1 znode");
        assertThat(client.exists("/live", false)).isNull();
    }

    @Test
    void pastedLinesRunInTurnUntilOneFails() throws Exception {
        Tmux tmux = shell(ensemble.connectString());
        tmux.paste("create /pasted 'a\\b!'\nget /missing\ncreate /pasted/never").press("Enter");
        tmux.awaitText("/missing: no such znode").awaitEnd("/>");
        assertThat(Clients.read(client, "/pasted")).isEqualTo("a\\b!");
        assertThat(client.getChildren("/pasted", false)).isEmpty();
    }

    @Test
    void historyIsSearchedAcrossShellsAndHoldsNoSecret() throws Exception {
        Tmux first = shell(ensemble.connectString());
        first.enter("addauth digest ann").awaitEnd("Password:").enter("hunter2").awaitEnd("/>");
        first.enter("whoami").awaitText("digest:ann");
        assertThat(first.screen()).doesNotContain("hunter2");
        first.awaitEnd("/>").enter("create -e /vault hunter2").awaitText("Created /vault");
        first.awaitEnd("/>").enter("get /brokers/ids").awaitText("data of");
        first.awaitEnd("/>").enter("quit").awaitEnd("ended 0");
        assertThat(Files.readAllLines(home.resolve("history"))).containsExactly("whoami", "get /brokers/ids", "quit");

        Tmux second = shell(ensemble.connectString());
        second.press("C-r")
                .type("ids")
                .awaitText("get /brokers/ids")
                .press("Enter")
                .awaitText("data of /brokers/ids");
    }

    @Test
    void keepsItsSessionWhenTheOnlyNamedServerDies() throws Exception {
        Node named = ensemble.followers().get(0);
        Tmux tmux = shell(named.address());
        tmux.enter("create -e /mine still-here").awaitText("Created /mine");
        named.kill();
        try {
            tmux.awaitEnd("degraded />").enter("get /mine").awaitText("\nstill-here");
        } finally {
            named.start().awaitServing();
        }
        tmux.awaitEnd("healthy />").enter("exit").awaitEnd("ended 0");
        Patience.await("the session's end").until(() -> client.exists("/mine", false) == null);
    }

    private static String prompt(Tmux tmux) throws Exception {
        return tmux.screen()
                .lines()
                .filter(line -> line.contains(" />"))
                .findFirst()
                .orElseThrow()
                .replaceAll(">.*", ">");
    }
}
