package io.quorate.acceptance.node;

import static io.quorate.acceptance.harness.Implementation.LIGHT_JVM;

import com.fasterxml.jackson.databind.JsonNode;
import io.quorate.acceptance.harness.Child;
import io.quorate.acceptance.harness.Cli;
import io.quorate.acceptance.harness.Harness;
import io.quorate.acceptance.harness.Implementation;
import io.quorate.acceptance.harness.Patience;
import io.quorate.acceptance.harness.Unchecked;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/** A cluster that runs from the folders of {@code init --in-place}, with no help from the harness's own configs. */
final class InPlaceCluster {
    private final Harness harness;
    private final Cli cli;
    private final Map<Integer, Child> running = new HashMap<>();

    InPlaceCluster(Harness harness, Cli cli, String... arguments) {
        this.harness = harness;
        this.cli = cli;
        List<String> init = new ArrayList<>(List.of("init", "--in-place", "--out", "a folder", "--yes"));
        init.addAll(List.of(arguments));
        // Each starts a reserved block, so the ports after it, which the other nodes take, are free too.
        for (String port : List.of("client", "quorum", "election", "agent")) {
            init.addAll(List.of("--" + port + "-port", Integer.toString(harness.freePort())));
        }
        cli.run(init.toArray(String[]::new)).assertExit(0);
    }

    Path zooCfg(int id) {
        return cli.home().resolve("a folder/node-" + id + "/zoo.cfg");
    }

    void edit(int id, UnaryOperator<String> change) {
        Unchecked.get(() -> Files.writeString(zooCfg(id), change.apply(Files.readString(zooCfg(id)))));
    }

    void start(Implementation server, int... ids) {
        for (int id : ids) {
            ProcessBuilder process = server.server(LIGHT_JVM, zooCfg(id))
                    .redirectErrorStream(true)
                    .redirectOutput(zooCfg(id).resolveSibling("log").toFile());
            running.put(id, harness.own(new Child(process)));
        }
    }

    void stop(int id) {
        Child child = running.remove(id);
        child.process().destroy();
        child.awaitExit();
    }

    /** Writes one more node's folder, and returns its argument for {@code member add}. */
    String join(String host) {
        return run("init", "--join", host, "--yes", "--json")
                .json()
                .at("/nodes/0/spec")
                .asText();
    }

    Cli.Result run(String... arguments) {
        return cli.run(arguments).assertExit(0);
    }

    JsonNode awaitHealthy() {
        return Patience.await("a healthy cluster")
                .until(() -> cli.run("status", "--json"), status -> status.exit() == 0)
                .json();
    }
}
