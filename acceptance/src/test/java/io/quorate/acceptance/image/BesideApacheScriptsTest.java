package io.quorate.acceptance.image;

import static io.quorate.acceptance.harness.Implementation.QUORATE;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.quorate.acceptance.harness.Cli;
import io.quorate.acceptance.harness.Harness;
import io.quorate.acceptance.harness.Node;
import io.quorate.acceptance.harness.Patience;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Our scripts beside Apache's own, which come from Debian's package. */
@Tag("tools")
class BesideApacheScriptsTest {
    @RegisterExtension
    final Harness harness = new Harness();

    @Test
    void theSameCommandsGiveTheSameOutputAndExitStatus() {
        List<String> apaches = transcript(Scripts::apaches);
        assertThat(String.join("", apaches)).contains("STARTED", "Mode: standalone", "value\n", "STOPPED");
        assertThat(transcript(Scripts::ours)).containsExactlyElementsOf(apaches);
    }

    private List<String> transcript(BiFunction<Harness, Node, Scripts> kind) {
        Node node = harness.ensemble(QUORATE).build().node(1);
        Scripts scripts = kind.apply(harness, node);
        List<Cli.Result> results = new ArrayList<>();
        results.add(scripts.server("status"));
        results.add(scripts.server("stop"));
        results.add(scripts.server("start"));
        Patience.await("the server").until(node::isServing);
        results.add(scripts.server("start"));
        results.add(scripts.server("status"));
        results.add(scripts.client("create", "/a", "value"));
        results.add(scripts.client("get", "/missing"));
        results.add(scripts.server("restart"));
        Patience.await("the server").until(node::isServing);
        results.add(scripts.input("get /a\nls /\nquit\n").client());
        results.add(scripts.server("stop"));
        return results.stream().map(result -> comparable(result, node)).toList();
    }

    /** Without what differs from run to run, the watcher's lines among it, which another thread prints. */
    private static String comparable(Cli.Result result, Node node) {
        String errors = result.err()
                .lines()
                .filter(line -> line.matches("(Using config|Created|Node does).*"))
                .distinct()
                .collect(joining("\n"));
        return ("exit " + result.exit() + "\n" + result.out() + errors)
                .replace(node.folder().toString(), "FOLDER")
                .replaceAll("[0-9]{4,}|(?<=process )[0-9]+", "N")
                .replace("(CONNECTING)", "(CONNECTED)")
                .replaceAll("\nWATCHER::\n|\nWatchedEvent .*\n", "");
    }

    @Test
    void ourScriptStopsTheServerThatApachesStartedAndGoesOnWithItsData() {
        Node node = harness.ensemble(QUORATE).build().node(1);
        Scripts apaches = Scripts.apaches(harness, node);
        Scripts ours = Scripts.ours(harness, node);
        apaches.server("start").assertExit(0);
        Patience.await("Apache").until(node::isServing);
        ours.client("create", "/kept", "value").assertExit(0);
        ours.server("start").assertExit(1);

        ours.server("restart").assertExit(0);
        Patience.await("Quorate").until(() -> node.ask("srvr"), answer -> answer.contains("quorate"));
        assertThat(apaches.client("get", "/kept").assertExit(0).out()).endsWith("\nvalue\n");
        apaches.server("status").assertExit(0);
        apaches.server("stop").assertExit(0);
        Patience.await("the end").until(() -> node.ask("ruok").isEmpty());
    }
}
