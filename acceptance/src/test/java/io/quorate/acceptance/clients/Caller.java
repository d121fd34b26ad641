package io.quorate.acceptance.clients;

import io.quorate.acceptance.harness.Clients;
import io.quorate.acceptance.harness.Harness;
import io.quorate.acceptance.harness.Patience;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.zookeeper.Watcher.Event.EventType;
import org.apache.zookeeper.Watcher.Event.KeeperState;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.client.ZKClientConfig;

/** Apache's Java client with settings of its own, and the states that it has been through. */
record Caller(ZooKeeper client, List<KeeperState> states) {
    private static final int TIMEOUT_MILLIS = 120_000;

    static Caller open(Harness harness, String address, ZKClientConfig config) throws IOException {
        return open(harness, address, config, false);
    }

    static Caller open(Harness harness, String address, ZKClientConfig config, boolean acceptsReadOnly)
            throws IOException {
        List<KeeperState> states = new CopyOnWriteArrayList<>();
        ZooKeeper client = new ZooKeeper(
                address,
                TIMEOUT_MILLIS,
                event -> {
                    if (event.getType() == EventType.None) {
                        states.add(event.getState());
                    }
                },
                acceptsReadOnly,
                config);
        harness.own(() -> Clients.abandon(client));
        return new Caller(client, states);
    }

    /** {@code keyStore} may be null. */
    static ZKClientConfig tls(Path trustStore, Path keyStore) {
        ZKClientConfig config = new ZKClientConfig();
        config.setProperty(ZKClientConfig.SECURE_CLIENT, "true");
        config.setProperty(ZKClientConfig.ZOOKEEPER_CLIENT_CNXN_SOCKET, "org.apache.zookeeper.ClientCnxnSocketNetty");
        config.setProperty("zookeeper.ssl.trustStore.location", trustStore.toString());
        if (keyStore != null) {
            config.setProperty("zookeeper.ssl.keyStore.location", keyStore.toString());
        }
        return config;
    }

    static ZKClientConfig sasl(String section) {
        ZKClientConfig config = new ZKClientConfig();
        config.setProperty(ZKClientConfig.LOGIN_CONTEXT_NAME_KEY, section);
        config.setProperty(ZKClientConfig.ZOOKEEPER_SERVER_PRINCIPAL, "zookeeper/localhost");
        config.setProperty("zookeeper.fips-mode", "false");
        return config;
    }

    ZooKeeper await(KeeperState... anyOf) {
        Patience.await("a client in " + Arrays.toString(anyOf))
                .until(() -> states, seen -> Arrays.stream(anyOf).anyMatch(seen::contains));
        return client;
    }

    ZooKeeper connected() {
        return await(KeeperState.SyncConnected);
    }

    /** As "scheme:user", without the address. */
    List<String> identities() throws InterruptedException {
        return client.whoAmI().stream()
                .filter(info -> !info.getAuthScheme().equals("ip"))
                .map(info -> info.getAuthScheme() + ":" + info.getUser())
                .toList();
    }
}
