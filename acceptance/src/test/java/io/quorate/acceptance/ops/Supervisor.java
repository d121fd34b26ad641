package io.quorate.acceptance.ops;

import io.quorate.acceptance.harness.Ensemble;
import io.quorate.acceptance.harness.Harness;
import io.quorate.acceptance.harness.Node;
import io.quorate.acceptance.harness.Unchecked;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** Stands where systemd would: a shell command for {@code --exec} that has the test act on the node, and waits. */
public final class Supervisor implements AutoCloseable {
    private final Ensemble ensemble;
    private final Path folder;
    private final Consumer<Node> action;
    private final List<Integer> handled = new CopyOnWriteArrayList<>();
    private final ScheduledExecutorService thread = Executors.newSingleThreadScheduledExecutor();

    private Supervisor(Ensemble ensemble, Path folder, Consumer<Node> action) {
        this.ensemble = ensemble;
        this.folder = folder;
        this.action = action;
        var unused = thread.scheduleWithFixedDelay(() -> Unchecked.run(this::serve), 0, 25, TimeUnit.MILLISECONDS);
    }

    public static Supervisor of(Harness harness, Ensemble ensemble, Consumer<Node> action) {
        return harness.own(new Supervisor(ensemble, harness.folder(), action));
    }

    static Supervisor restarting(Harness harness, Ensemble ensemble) {
        return of(harness, ensemble, node -> {
            node.stop();
            node.start();
        });
    }

    public String command() {
        return "request='" + folder + "'/$QUORATE_NODE_ID; : >\"$request\"; "
                + "while [ -e \"$request\" ]; do sleep 0.1; done";
    }

    /** The ids of the nodes that it was run for, in order. */
    List<Integer> handled() {
        return handled;
    }

    private void serve() throws IOException {
        for (Node node : ensemble.nodes()) {
            Path request = folder.resolve(Integer.toString(node.id()));
            if (Files.exists(request)) {
                handled.add(node.id());
                action.accept(node);
                Files.delete(request);
            }
        }
    }

    @Override
    public void close() {
        thread.shutdownNow();
        Unchecked.run(() -> thread.awaitTermination(1, TimeUnit.MINUTES));
    }
}
