package io.quorate.agent;

import io.quorate.config.ConfigException;
import io.quorate.config.ConfigException.Kind;
import io.quorate.config.ConfigLoader;
import io.quorate.config.Loader;
import io.quorate.config.NodeConfig;
import io.quorate.config.NodeEnvironment;
import io.quorate.config.Settings;
import io.quorate.security.Security;
import io.quorate.storage.disk.Layout;
import io.quorate.storage.disk.LocalDisk;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that a node loads and checks before it binds a port or touches a data file: its settings, stores, JAAS logins
 * and the agent's secrets. The server starts from it, and whoever asks whether a node would start runs the same code.
 */
public final class Startup {
    /**
     * Whether a node would start.
     *
     * @param config null if the settings themselves are refused
     * @param refusal what would stop the node, if anything
     * @param unchecked what could not be tried from here
     * @param ignored the keys that tune parts which Quorate does not have
     */
    public record Verdict(
            @Nullable NodeConfig config,
            @Nullable ConfigException refusal,
            List<String> warnings,
            List<String> unchecked,
            List<String> ignored) {}

    private final Security security;
    private final @Nullable AgentPort port;

    private Startup(NodeConfig config, Loader loader) {
        loader.load(() -> requireDirectories(config));
        security = new Security(config, loader);
        try {
            port = loader.load(() -> new AgentPort(config, security));
        } catch (ConfigException e) {
            security.close();
            throw e;
        }
    }

    private static NodeConfig requireDirectories(NodeConfig config) {
        for (Path directory : List.of(config.dataDir(), config.dataLogDir())) {
            if (!config.settings().flag("datadir.autocreate", true) && !Files.isDirectory(directory)) {
                // Its disk may not be mounted yet.
                throw config.settings()
                        .error("datadir.autocreate", "it is false, and " + directory + " is missing")
                        .as(Kind.PASSING);
            }
        }
        return config;
    }

    /** For a node that is to start. Throws a {@link ConfigException} if it cannot. */
    static Startup of(NodeConfig config) {
        return new Startup(config, Loader.EVERYTHING);
    }

    Security security() {
        return security;
    }

    AgentPort port() {
        return Objects.requireNonNull(port);
    }

    /** On the node's own host, with the environment variables that its launcher has. It may ask the KDC. */
    public static Verdict check(Path zooCfg, Map<String, String> variables) {
        return check(() -> NodeEnvironment.read(zooCfg, variables).settings(), Function.identity(), true);
    }

    /** For a copy of a node's zoo.cfg, with any java.env beside it. A file that this host lacks is left unchecked. */
    public static Verdict checkCopy(Path zooCfg, Map<String, String> variables) {
        return check(() -> NodeEnvironment.read(zooCfg, variables).settings(), myId -> null, false);
    }

    /**
     * The same, for a caller that has read the settings itself.
     *
     * @param findMyId as for {@link ConfigLoader#load(Settings, Function)}
     */
    public static Verdict check(Supplier<Settings> reader, Function<Path, @Nullable Path> findMyId, boolean onNode) {
        Lenient loader = new Lenient(
                onNode ? Set.of(Kind.UNCHECKABLE) : Set.of(Kind.UNCHECKABLE, Kind.ABSENT, Kind.UNSET, Kind.PASSING));
        Settings settings = null;
        NodeConfig config = null;
        ConfigException refusal = null;
        try {
            settings = reader.get();
            config = ConfigLoader.load(settings, findMyId);
            if (onNode) {
                warnUnlessWritable(config, "dataDir", config.dataDir());
                if (!config.dataLogDir().equals(config.dataDir())) {
                    warnUnlessWritable(config, "dataLogDir", config.dataLogDir());
                }
            }
            new Startup(config, loader).discard();
        } catch (ConfigException e) {
            refusal = e;
        }
        return new Verdict(
                config,
                refusal,
                settings == null ? List.of() : settings.warnings(),
                List.copyOf(loader.unchecked),
                settings == null ? List.of() : settings.ignored());
    }

    /** It is no refusal, since whoever checks need not be the node's user. */
    private static void warnUnlessWritable(NodeConfig config, String key, Path directory) {
        Path path = unwritableIn(directory);
        if (path != null) {
            config.settings().warn(key, user() + " cannot write " + path + ", so a node of that user would not start");
        }
    }

    /** What keeps this process from using a data directory, or null. */
    static @Nullable Path unwritableIn(Path directory) {
        Path folder = directory.resolve(Layout.VERSION_DIRECTORY);
        return Stream.of(folder, directory.resolve(LocalDisk.LOCK_FILE), directory)
                .filter(path -> Files.exists(path)
                        && (!Files.isWritable(path) || (path.equals(folder) && !Files.isDirectory(path))))
                .findFirst()
                .orElse(null);
    }

    /** A container's user often has no name. */
    static String user() {
        return ProcessHandle.current().info().user().map(name -> "user " + name).orElse("this user");
    }

    private void discard() {
        security.close();
        if (port != null) {
            port.close();
        }
    }

    /** Notes the faults that say nothing about the node, and goes on without those parts. */
    private static final class Lenient implements Loader {
        private final Set<Kind> excused;
        private final List<String> unchecked = new ArrayList<>();

        Lenient(Set<Kind> excused) {
            this.excused = excused;
        }

        @Override
        public <T> @Nullable T load(Supplier<@Nullable T> part) {
            try {
                return part.get();
            } catch (ConfigException e) {
                if (!excused.contains(e.kind())) {
                    throw e;
                }
                unchecked.add(String.valueOf(e.getMessage()));
                return null;
            }
        }
    }
}
