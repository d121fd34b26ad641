package io.quorate.cli.setup;

import io.quorate.agent.Startup;
import io.quorate.agent.api.Api;
import io.quorate.agent.api.NoAnswerException;
import io.quorate.agent.api.NodeClient;
import io.quorate.cli.context.Launch;
import io.quorate.config.ConfigException;
import io.quorate.config.ConfigLoader;
import io.quorate.config.NodeConfig;
import io.quorate.membership.Endpoint;
import io.quorate.server.Build;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import org.apache.zookeeper.client.ZKClientConfig;
import org.apache.zookeeper.common.ClientX509Util;
import org.apache.zookeeper.common.X509Exception.SSLContextException;

/** The commands of {@code bin/zkServer.sh} that need a JVM. Programs match these lines, so they are Apache's. */
public final class ZkServerScript {
    private static final Duration TIMEOUT = Duration.ofSeconds(5);

    private ZkServerScript() {}

    public static void main(String[] arguments) {
        if (arguments[0].equals("version")) {
            System.out.println("Quorate " + Build.CURRENT.version() + ", compatible with Apache ZooKeeper, version "
                    + Api.APACHE_VERSION);
            return;
        }
        Path zooCfg = Path.of(arguments[1]);
        boolean well = arguments[0].equals("check") ? wouldStart(zooCfg) : status(zooCfg);
        System.exit(well ? 0 : 1);
    }

    private static boolean wouldStart(Path zooCfg) {
        ConfigException refusal = Startup.check(zooCfg, System.getenv()).refusal();
        if (refusal != null) {
            System.err.println("error: " + refusal.getMessage());
        }
        return refusal == null;
    }

    private static boolean status(Path zooCfg) {
        Optional<String> mode = mode(zooCfg);
        System.out.println(mode.orElse("Error contacting service. It is probably not running."));
        return mode.isPresent();
    }

    private static Optional<String> mode(Path zooCfg) {
        try {
            String reply = askNode(ConfigLoader.load(zooCfg, Launch.properties()));
            Optional<String> mode =
                    reply.lines().filter(line -> line.startsWith("Mode: ")).findFirst();
            if (mode.isEmpty()) {
                System.err.println("error: the port is open, but the node does not serve. It may have no quorum.");
            }
            return mode;
        } catch (ConfigException | NoAnswerException | SSLContextException e) {
            System.err.println("error: " + e.getMessage());
            return Optional.empty();
        }
    }

    private static String askNode(NodeConfig config) throws NoAnswerException, SSLContextException {
        boolean secure = config.client() == null;
        Endpoint port = secure ? config.secureClient() : config.client();
        if (port == null) {
            throw new ConfigException(config.file() + " gives this node no client port");
        }
        Endpoint address = port.on("localhost");
        System.out.printf(
                "Client port found: %s. Client address: %s. Client SSL: %s.%n", address.port(), address.host(), secure);
        return (secure ? overTls(config) : NodeClient.PLAIN).ask(address, "srvr", TIMEOUT);
    }

    /** Uses the node's own stores, but for what CLIENT_JVMFLAGS names. Its certificate seldom names localhost. */
    private static NodeClient overTls(NodeConfig config) throws SSLContextException {
        ZKClientConfig client = new ZKClientConfig();
        client.setProperty("zookeeper.ssl.hostnameVerification", "false");
        config.settings().withPrefix("ssl.").forEach((key, value) -> {
            if (client.getProperty("zookeeper." + key) == null) {
                client.setProperty("zookeeper." + key, value);
            }
        });
        try (ClientX509Util stores = new ClientX509Util()) {
            return NodeClient.overNodeTls(stores.createSSLContext(client));
        }
    }
}
