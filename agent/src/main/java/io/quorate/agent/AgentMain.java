package io.quorate.agent;

import io.quorate.agent.logging.Levels;
import io.quorate.agent.logging.NodeLog;
import io.quorate.config.ConfigException;
import io.quorate.config.ConfigLoader;
import io.quorate.config.FileFaults;
import io.quorate.config.LogConfig;
import io.quorate.config.NodeConfig;
import io.quorate.config.NodeEnvironment;
import io.quorate.config.Settings;
import io.quorate.server.Build;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.security.Security;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The entry point of {@code quorate server ZOO_CFG}. */
public final class AgentMain {
    private AgentMain() {}

    public static void main(String[] arguments) {
        configureJvm();
        Lifecycle lifecycle = new Lifecycle(Long.getLong("quorate.supervisor"));
        try {
            if (arguments.length != 1) {
                throw new ConfigException("usage: quorate server ZOO_CFG");
            }
            Agent agent = start(Path.of(arguments[0]), lifecycle);
            tellScript();
            lifecycle.run(agent);
        } catch (ConfigException e) {
            // A service manager tries again after a failure, but not after a mistake in the configuration.
            lifecycle.refuse(e.mayPass() ? Lifecycle.FAILED : Lifecycle.UNUSABLE_CONFIG, e.getMessage());
        } catch (InvalidPathException e) {
            lifecycle.refuse(Lifecycle.UNUSABLE_CONFIG, e.getMessage());
        } catch (AccessDeniedException e) {
            lifecycle.refuse(
                    Lifecycle.FAILED,
                    FileFaults.describe(e) + " for " + Startup.user()
                            + ". Give the data directories to that user with chown -R, or start the node as their owner");
        } catch (IOException e) {
            lifecycle.refuse(Lifecycle.FAILED, FileFaults.describe(e));
        }
    }

    private static Agent start(Path zooCfg, Lifecycle lifecycle) throws IOException {
        NodeEnvironment environment = NodeEnvironment.ofThisJvm(zooCfg);
        environment.properties().forEach(System.getProperties()::putIfAbsent);
        Settings settings = environment.settings();
        configureLog(LogConfig.read(settings));
        NodeConfig config = ConfigLoader.load(settings, Function.identity());
        String pod = System.getProperty("quorate.pod");
        if (pod != null && config.self() != null) {
            PodIdentity.require(
                    pod, config.self(), config.members().active().members().values(), config.dataDir());
        }
        Logger log = LoggerFactory.getLogger(AgentMain.class);
        log.info(
                "Quorate {} starts {} from {}, as process {} on Java {}",
                Build.CURRENT.version(),
                config.standalone() ? "standalone" : "as node " + config.id(),
                zooCfg,
                ProcessHandle.current().pid(),
                Runtime.version());
        try {
            return Agent.start(config, lifecycle);
        } finally {
            config.warnings().forEach(warning -> log.warn("{}", warning));
            List<String> ignored = config.settings().ignored();
            if (!ignored.isEmpty()) {
                log.info("Ignored, as they tune parts that Quorate does not have: {}", String.join(", ", ignored));
            }
        }
    }

    /** {@code zkServer.sh start} waits until this file has gone. */
    private static void tellScript() throws IOException {
        String starting = System.getenv("QUORATE_STARTING_FILE");
        if (starting != null) {
            Files.deleteIfExists(Path.of(starting));
        }
    }

    static void configureJvm() {
        // A peer that comes back under the same name often has a new address.
        Security.setProperty("networkaddress.cache.ttl", "0");
        Security.setProperty("networkaddress.cache.negative.ttl", "0");
        NodeLog.takeOverStreams();
    }

    private static void configureLog(LogConfig config) {
        String fallback = System.getProperty("org.slf4j.simpleLogger.defaultLogLevel", "info");
        Levels.configure(Logger.ROOT_LOGGER_NAME, Objects.requireNonNullElse(config.level(), fallback));
        NodeLog.configure(config);
    }
}
