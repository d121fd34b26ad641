package io.quorate.cli.context;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.quorate.agent.api.Deadline;
import io.quorate.cli.output.CliException;
import io.quorate.cli.output.Text;
import io.quorate.membership.Endpoint;
import java.io.IOException;
import java.nio.file.Path;
import java.security.NoSuchAlgorithmException;
import java.security.URIParameter;
import java.time.Duration;
import java.util.StringJoiner;
import java.util.concurrent.TimeUnit;
import javax.security.auth.login.Configuration;
import org.apache.zookeeper.WatchedEvent;
import org.apache.zookeeper.Watcher;
import org.apache.zookeeper.Watcher.Event.KeeperState;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.admin.ZooKeeperAdmin;
import org.apache.zookeeper.client.ZKClientConfig;

/** A session of Apache's client with a target, authenticated as the target says. */
public final class ClientSession implements AutoCloseable {
    private static final int SESSION_TIMEOUT_MILLIS = 30_000;
    private static final int MAX_REPLY_BYTES = 256 << 20;
    private static final Duration CLOSE_TIMEOUT = Duration.ofSeconds(2);
    private static final Duration CLOSE_POLL = Duration.ofMillis(1);

    private final Target target;
    private final Link link = new Link();
    private final ZooKeeper client;

    private enum Use {
        ORDINARY,
        BULK,
        RECONFIGURATION
    }

    private ClientSession(Target target, Use use) throws IOException {
        this.target = target;
        String digest = target.secret(Setting.DIGEST_FILE);
        if (digest != null && !digest.contains(":")) {
            throw CliException.usage("--digest-file must hold USER:PASSWORD");
        }
        StringJoiner servers = new StringJoiner(",", "", target.chroot());
        for (Endpoint server : target.servers()) {
            servers.add(server.toString());
        }
        try {
            ZKClientConfig config = config(target, use == Use.BULK);
            client = use == Use.RECONFIGURATION
                    ? new ZooKeeperAdmin(servers.toString(), SESSION_TIMEOUT_MILLIS, link, config)
                    : new KindAskingClient(
                            servers.toString(),
                            target.chroot(),
                            SESSION_TIMEOUT_MILLIS,
                            link,
                            new ResponsiveServers(Tls.forClientPorts(target), target.servers()),
                            config);
        } catch (IllegalArgumentException e) {
            throw CliException.usage("--server " + target.connectString() + ": " + e.getMessage());
        }
        if (digest != null) {
            client.addAuthInfo("digest", digest.getBytes(UTF_8));
        }
    }

    /** Returns once the session is established. */
    public static ClientSession open(Target target) throws IOException, InterruptedException {
        return open(target, false);
    }

    /** A session for {@code bulk} work takes longer to open, and then needs far fewer system calls. */
    public static ClientSession open(Target target, boolean bulk) throws IOException, InterruptedException {
        return open(target, bulk ? Use.BULK : Use.ORDINARY);
    }

    /** A session whose client is a {@link ZooKeeperAdmin}. That takes the servers in random order, so name just one. */
    public static ClientSession openToReconfigure(Target target) throws IOException, InterruptedException {
        return open(target, Use.RECONFIGURATION);
    }

    private static ClientSession open(Target target, Use use) throws IOException, InterruptedException {
        ClientSession session = new ClientSession(target, use);
        try {
            session.awaitConnected();
            return session;
        } catch (CliException | InterruptedException e) {
            session.close();
            throw e;
        }
    }

    private static ZKClientConfig config(Target target, boolean bulk) {
        ZKClientConfig config = target.tls() ? Tls.clientConfig(target) : new ZKClientConfig();
        if (bulk || target.tls()) {
            config.setProperty(
                    ZKClientConfig.ZOOKEEPER_CLIENT_CNXN_SOCKET, "org.apache.zookeeper.ClientCnxnSocketNetty");
        }
        config.setProperty(ZKClientConfig.JUTE_MAXBUFFER, Integer.toString(MAX_REPLY_BYTES));
        config.setProperty(ZKClientConfig.ZOOKEEPER_REQUEST_TIMEOUT, Integer.toString(2 * SESSION_TIMEOUT_MILLIS));
        Path jaas = target.file(Setting.JAAS_FILE);
        config.setProperty(ZKClientConfig.ENABLE_CLIENT_SASL_KEY, Boolean.toString(jaas != null));
        if (jaas != null) {
            // FIPS mode would forbid DIGEST-MD5. The client reads no JAAS configuration but the JVM's.
            config.setProperty("zookeeper.fips-mode", "false");
            try {
                Configuration.setConfiguration(
                        Configuration.getInstance("JavaLoginConfig", new URIParameter(jaas.toUri())));
            } catch (NoSuchAlgorithmException e) {
                // The parser's message may quote a password.
                throw CliException.usage("--jaas-file: " + jaas + " is not in JAAS syntax");
            }
        }
        return config;
    }

    public ZooKeeper client() {
        return client;
    }

    /** False once the session has expired or its credentials were rejected. */
    public boolean alive() {
        return client.getState().isAlive();
    }

    public boolean connected() {
        return client.getState().isConnected();
    }

    /** Waits out a reconnection, and says whether it succeeded. */
    public boolean awaitConnected(Duration timeout) throws InterruptedException {
        return link.await(timeout.toNanos()) == KeeperState.SyncConnected;
    }

    /** Waits out a reconnection, for the target's connect timeout at most. */
    public void awaitConnected() throws InterruptedException {
        KeeperState state = link.await(target.connectTimeout().toNanos());
        if (state == KeeperState.AuthFailed) {
            throw CliException.failed(target.connectString() + " rejected the credentials");
        }
        if (state != KeeperState.SyncConnected) {
            throw CliException.failed("no session with " + target.connectString() + " within "
                            + Text.duration(target.connectTimeout()))
                    .advise(
                            "Check the address and whether it needs --tls. To see if there is a quorum: quorate status");
        }
    }

    /** Waits until the server has closed the session, but not for the 100 ms that the client then sleeps. */
    @Override
    public void close() {
        Thread closer = new Thread(this::closeClient, "session-close");
        closer.setDaemon(true);
        closer.start();
        boolean interrupted = Thread.interrupted();
        try {
            Deadline deadline = Deadline.after(CLOSE_TIMEOUT);
            while (connected() && deadline.pause(CLOSE_POLL)) {
                // The server has yet to answer.
            }
        } catch (InterruptedException e) {
            interrupted = true;
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    private void closeClient() {
        try {
            client.close();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private static final class Link implements Watcher {
        private KeeperState state = KeeperState.Disconnected;

        @Override
        public synchronized void process(WatchedEvent event) {
            if (event.getType() == Event.EventType.None && event.getState() != KeeperState.SaslAuthenticated) {
                state = event.getState();
                notifyAll();
            }
        }

        synchronized KeeperState await(long timeoutNanos) throws InterruptedException {
            long deadline = System.nanoTime() + timeoutNanos;
            while (state == KeeperState.Disconnected && deadline - System.nanoTime() > 0) {
                TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
            }
            return state;
        }
    }
}
