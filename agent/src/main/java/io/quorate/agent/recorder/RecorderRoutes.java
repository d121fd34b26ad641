package io.quorate.agent.recorder;

import io.quorate.agent.api.Api;
import io.quorate.agent.api.ClientGroup;
import io.quorate.agent.api.DiskTest;
import io.quorate.agent.api.recording.Recording;
import io.quorate.agent.http.HttpFailure;
import io.quorate.agent.http.Reply;
import io.quorate.agent.http.Routes;
import io.quorate.agent.http.Routes.Access;
import io.quorate.agent.monitor.Listing;
import io.quorate.client.ClientService;
import io.quorate.server.Server;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeoutException;

/** What {@code doctor} and {@code diag} ask of an agent. */
public final class RecorderRoutes {
    private final Recorder recorder;
    private final Server server;
    private final Semaphore diskTest = new Semaphore(1);

    public RecorderRoutes(Recorder recorder, Server server) {
        this.recorder = recorder;
        this.server = server;
    }

    public void addTo(Routes routes) {
        routes.get(
                Recording.PATH,
                Access.OPEN,
                request -> Reply.json(recorder.recording(Math.max(0, request.number("back", Long.MAX_VALUE / 2)))));
        routes.get(ClientGroup.PATH, Access.READ, request -> Reply.json(clients()));
        routes.post(DiskTest.PATH, request -> Reply.json(testDisk()));
    }

    private ClientGroup.Listing clients() throws InterruptedException, ExecutionException, TimeoutException {
        List<ClientGroup> each = new ArrayList<>();
        Listing.of(server, ClientService::connectionsInSlices)
                .forEachRemaining(connection -> each.add(new ClientGroup(
                        connection.address().getHostString(),
                        1,
                        connection.traffic().packetsReceived(),
                        (long) connection.watches(),
                        connection.session() == 0 ? 0 : connection.timeoutMillis())));
        return new ClientGroup.Listing(ClientGroup.byAddress(each));
    }

    private DiskTest testDisk() throws IOException {
        if (!diskTest.tryAcquire()) {
            throw new HttpFailure(Api.OVER_LIMIT, "a disk test is still running on this node");
        }
        try {
            return DiskTester.run(server.config().dataLogDir());
        } finally {
            diskTest.release();
        }
    }
}
