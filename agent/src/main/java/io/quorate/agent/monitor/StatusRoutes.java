package io.quorate.agent.monitor;

import io.quorate.agent.api.Api;
import io.quorate.agent.api.ConfigView;
import io.quorate.agent.api.NodeView;
import io.quorate.agent.http.HttpFailure;
import io.quorate.agent.http.Reply;
import io.quorate.agent.http.Routes;
import io.quorate.agent.http.Routes.Access;
import io.quorate.config.NodeConfig;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Map;

/** The routes that describe the node. */
public final class StatusRoutes {
    private final Monitor monitor;

    public StatusRoutes(Monitor monitor) {
        this.monitor = monitor;
    }

    public void addTo(Routes routes) {
        routes.get(Api.NODE, Access.OPEN, request -> Reply.json(monitor.view()));
        routes.get(Api.HEALTH, Access.OPEN, request -> health(monitor.view()));
        routes.get(Api.CONFIG, Access.READ, request -> Reply.json(config(monitor.config())));
    }

    private static Reply health(NodeView view) {
        if (view.stalledMillis() > 0) {
            throw new HttpFailure(503, "the replica thread has not answered for " + view.stalledMillis() + " ms");
        }
        if (view.stopping()) {
            throw new HttpFailure(503, "the node is stopping");
        }
        if (!view.serving()) {
            throw new HttpFailure(503, "the node waits for " + view.waitingFor());
        }
        return Reply.json(Map.of("state", view.state()));
    }

    private static ConfigView config(NodeConfig config) throws IOException {
        Directories sizes = Directories.of(config);
        return new ConfigView(
                config.file().toAbsolutePath().toString(),
                config.dataDir().toString(),
                config.dataLogDir().toString(),
                config.settings().masked(),
                config.warnings(),
                sizes.dataBytes() + (sizes.log().equals(sizes.data()) ? 0 : sizes.logBytes()),
                Math.min(
                        Files.getFileStore(config.dataDir()).getUsableSpace(),
                        Files.getFileStore(config.dataLogDir()).getUsableSpace()));
    }
}
