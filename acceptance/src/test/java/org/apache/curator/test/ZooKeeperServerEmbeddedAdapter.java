package org.apache.curator.test;

import io.quorate.acceptance.ecosystem.ServerHostProcess;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Properties;
import org.apache.zookeeper.server.quorum.QuorumPeerConfig;

/**
 * Hides Curator's class of this name, through which TestingServer and TestingCluster start their servers, and starts
 * them in another process instead.
 */
public final class ZooKeeperServerEmbeddedAdapter implements ZooKeeperMainFace {
    private ServerHostProcess host;
    private Path zooCfg;
    private int clientPort;

    @Override
    public void start(QuorumPeerConfigBuilder builder) {
        try {
            Properties config = builder.buildProperties();
            int asked = Integer.parseInt(config.getProperty("clientPort"));
            clientPort = asked == 0 ? InstanceSpec.getRandomPort() : asked;
            config.setProperty("clientPort", Integer.toString(clientPort));
            if (config.stringPropertyNames().stream().noneMatch(key -> key.startsWith("server."))) {
                config.putIfAbsent("clientPortAddress", "127.0.0.1");
            }
            // Curator's tests turn this on through a static field, which a server in their own JVM would see.
            config.putIfAbsent("reconfigEnabled", Boolean.toString(QuorumPeerConfig.isReconfigEnabled()));
            config.setProperty("admin.enableServer", "false");
            config.setProperty("4lw.commands.whitelist", "*");
            zooCfg = Files.createTempDirectory("config").resolve("zoo.cfg");
            try (Writer file = Files.newBufferedWriter(zooCfg)) {
                config.store(file, null);
            }
            host = ServerHostProcess.forCurrentProperties();
            host.order("start", zooCfg);
        } catch (Exception e) {
            throw new FailedServerStartException(e);
        }
    }

    @Override
    public int getClientPort() {
        return clientPort;
    }

    @Override
    public void kill() {
        end("kill");
    }

    @Override
    public void close() {
        end("stop");
    }

    private void end(String verb) {
        if (host != null) {
            host.order(verb, zooCfg);
        }
    }
}
