package io.quorate.agent;

import io.quorate.agent.api.Api;
import io.quorate.agent.api.probe.ProbeReport;
import io.quorate.agent.audit.AuditLog;
import io.quorate.agent.http.PeerClient;
import io.quorate.agent.http.Routes;
import io.quorate.agent.http.Routes.Access;
import io.quorate.agent.logging.LevelRoutes;
import io.quorate.agent.monitor.AdminCommands;
import io.quorate.agent.monitor.Metrics;
import io.quorate.agent.monitor.Monitor;
import io.quorate.agent.monitor.StatusRoutes;
import io.quorate.agent.monitor.WordAnswers;
import io.quorate.agent.recorder.LastWords;
import io.quorate.agent.recorder.Recorder;
import io.quorate.agent.recorder.RecorderMeters;
import io.quorate.agent.recorder.RecorderRoutes;
import io.quorate.agent.traffic.LoadRoutes;
import io.quorate.agent.traffic.SessionRoutes;
import io.quorate.config.AuditConfig;
import io.quorate.config.NodeConfig;
import io.quorate.replica.ReplicaEvent;
import io.quorate.server.Hooks;
import io.quorate.server.Server;
import java.io.IOException;
import java.util.Map;

/** A running server with everything that watches and steers it. */
public final class Agent implements AutoCloseable {
    private final Server server;
    private final AgentPort port;
    private final Monitor monitor;
    private final WordAnswers words;
    private final Recorder recorder;
    private final PeerClient peers;
    private final LastWords lastWords;
    private final AuditLog audit;
    private final Routes routes;

    private Agent(Server server, AgentPort port, AuditLog audit, boolean supervised) {
        this.server = server;
        this.port = port;
        this.audit = audit;
        routes = new Routes(audit.orders());
        monitor = new Monitor(server, supervised);
        words = new WordAnswers(monitor);
        recorder = new Recorder(server, port.keyring());
        peers = new PeerClient(server.security(), port::peerTls);
        lastWords = new LastWords(recorder, monitor, peers);
    }

    /** A node inside another program, which takes no restart order. */
    public static Agent start(NodeConfig config) throws IOException {
        return start(config, Orders.Restarter.NONE);
    }

    /** Starts the server first: the agent's classes take a while to load, and no client should wait for them. */
    static Agent start(NodeConfig config, Orders.Restarter restarter) throws IOException {
        AuditLog audit = new AuditLog(AuditConfig.read(config));
        try {
            return start(config, restarter, audit);
        } catch (IOException | RuntimeException e) {
            audit.failedToStart();
            audit.close();
            throw e;
        }
    }

    private static Agent start(NodeConfig config, Orders.Restarter restarter, AuditLog audit) throws IOException {
        Startup checked = Startup.of(config);
        Server server = Server.recover(config, checked.security());
        Agent agent = new Agent(server, checked.port(), audit, restarter.supervised());
        audit.watch(server);
        server.start(new Hooks(agent.words, agent::heard, agent.recorder.storage(), agent.recorder.clients()));
        audit.started();
        agent.recorder.start();
        agent.open(restarter);
        return agent;
    }

    private void heard(ReplicaEvent event) {
        recorder.record(event);
        lastWords.heard(event);
    }

    private void open(Orders.Restarter restarter) {
        Routes metricsOnly = new Routes();
        Metrics metrics = new Metrics(monitor, () -> new RecorderMeters(recorder, server.config()));
        routes.get(Api.METRICS, Access.OPEN, metrics);
        metricsOnly.get(Api.METRICS, Access.OPEN, metrics);
        new StatusRoutes(monitor).addTo(routes);
        new ConfigValuesRoute(monitor).addTo(routes);
        new ApacheRoute(monitor).addTo(routes);
        DataRoutes data = new DataRoutes(server);
        data.addTo(routes);
        new AdminCommands(monitor).addTo(routes);
        new Orders(monitor, peers, data, restarter).addTo(routes);
        new RecorderRoutes(recorder, server).addTo(routes);
        lastWords.addTo(routes);
        new LockRoute(server).addTo(routes);
        new LimitRoutes(server).addTo(routes);
        new GraftRoutes(server).addTo(routes);
        new SessionRoutes(server).addTo(routes);
        new LoadRoutes(server).addTo(routes);
        new SecretsRoutes(server.security(), port).addTo(routes);
        new LevelRoutes().addTo(routes);
        routes.get(ProbeReport.PATH, Access.OPEN, new ProbeRoute(monitor));
        port.open(routes, metricsOnly, monitor::agentListens);
        words.warmUp();
    }

    /** Who may call each of its routes. */
    Map<String, Access> access() {
        return routes.access();
    }

    public Server server() {
        return server;
    }

    /** The agent answers until the server has stopped. */
    @Override
    public void close() {
        monitor.markStopping(true);
        recorder.stopping();
        server.close();
        audit.stopping();
        lastWords.linger();
        recorder.close();
        words.close();
        port.close();
        audit.close();
    }
}
