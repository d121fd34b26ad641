package io.quorate.acceptance.cert;

import static org.assertj.core.api.Assertions.assertThat;

import io.quorate.acceptance.harness.Patience;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.Watcher.Event.KeeperState;
import org.apache.zookeeper.ZooDefs.Ids;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.client.ZKClientConfig;

/** Applications that use the files of {@code cert issue}, and note every request that fails. */
final class TlsClients {
    private static final int SESSION_MILLIS = 40_000;

    private TlsClients() {}

    interface Request {
        void send() throws Exception;
    }

    /** Sends one request after another until it is closed. */
    static final class Load implements AutoCloseable {
        private final List<Throwable> failures = new CopyOnWriteArrayList<>();
        private final AtomicInteger answered = new AtomicInteger();
        private final Thread thread;
        private volatile boolean stopping;

        Load(int pauseMillis, Request request) {
            thread = new Thread(() -> {
                while (!stopping) {
                    try {
                        Thread.sleep(pauseMillis);
                        request.send();
                        answered.incrementAndGet();
                    } catch (Exception | AssertionError e) {
                        failures.add(e);
                    }
                }
            });
            thread.setDaemon(true);
            thread.start();
        }

        /** Waits until a request that began after this call has been answered. */
        Load assertGoesOn() {
            int goal = answered.get() + 2;
            Patience.await("more answers").until(() -> answered.get() >= goal || !failures.isEmpty());
            assertThat(failures).as("failed requests").isEmpty();
            return this;
        }

        int answered() {
            return answered.get();
        }

        @Override
        public void close() throws InterruptedException {
            stopping = true;
            thread.join();
        }
    }

    /** A session that never loses its connection, or else fails its next write. */
    static final class Session implements AutoCloseable {
        private final List<KeeperState> states = new CopyOnWriteArrayList<>();
        private final ZooKeeper client;

        Session(String servers, Path files) throws IOException {
            ZKClientConfig config = new ZKClientConfig();
            config.setProperty(ZKClientConfig.SECURE_CLIENT, "true");
            config.setProperty(
                    ZKClientConfig.ZOOKEEPER_CLIENT_CNXN_SOCKET, "org.apache.zookeeper.ClientCnxnSocketNetty");
            config.setProperty(
                    "zookeeper.ssl.keyStore.location",
                    files.resolve("client.pem").toString());
            config.setProperty(
                    "zookeeper.ssl.trustStore.location", files.resolve("ca.pem").toString());
            client = new ZooKeeper(servers, SESSION_MILLIS, event -> states.add(event.getState()), config);
        }

        void write() throws Exception {
            client.create("/load-", new byte[32], Ids.OPEN_ACL_UNSAFE, CreateMode.PERSISTENT_SEQUENTIAL);
            assertThat(states).doesNotContain(KeeperState.Disconnected, KeeperState.Expired);
        }

        @Override
        public void close() throws InterruptedException {
            client.close();
        }
    }

    /** With a new handshake, which is what a rotation could break. */
    static void connectAndWrite(String server, Path files) throws Exception {
        try (Session session = new Session(server, files)) {
            session.write();
        }
    }
}
