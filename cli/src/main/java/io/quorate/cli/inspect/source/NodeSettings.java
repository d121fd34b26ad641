package io.quorate.cli.inspect.source;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.quorate.cli.context.Launch;
import io.quorate.cli.output.CliException;
import io.quorate.config.ConfigException;
import io.quorate.config.PropertiesFile;
import io.quorate.membership.Endpoint;
import io.quorate.membership.Member;
import io.quorate.storage.disk.Layout;
import io.quorate.storage.disk.LocalDisk;
import io.quorate.storage.disk.SmallFiles;
import io.quorate.storage.history.HistorySettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the settings under which a node reads its own files, so that a command reads them in the same way. A key in
 * zoo.cfg counts first, then a system property of this command, then a flag in Apache's environment files, and then what
 * the server noted at its last start.
 */
final class NodeSettings {
    private static final String PROPERTY_PREFIX = "zookeeper.";
    private static final String LOOPBACK = "127.0.0.1";
    private static final Pattern FLAG = Pattern.compile("-D([\\w.]+)=(\\w+)");
    private static final List<String> USUAL_PLACES =
            List.of("zoo.cfg", "../zoo.cfg", "../conf/zoo.cfg", "/conf/zoo.cfg", "/etc/zookeeper/conf/zoo.cfg");

    private NodeSettings() {}

    /** Without {@code given}, a zoo.cfg counts if it is in a usual place and its dataDir is this one. */
    static HistorySettings of(Layout layout, @Nullable Path given) throws IOException {
        Path config = given == null ? find(layout.dataDir(), "dataDir") : given;
        HistorySettings settings = HistorySettings.noted(new LocalDisk(), layout)
                .with(config == null ? Map.of() : withoutPrefix(flagsBeside(config)))
                .with(withoutPrefix(Launch.properties()));
        if (config == null) {
            return settings;
        }
        Map<String, String> keys = keysOf(config);
        if (Boolean.parseBoolean(keys.get("emulate353TTLNodes"))) {
            throw CliException.failed(
                    config + " sets emulate353TTLNodes, and Quorate cannot read the TTL nodes of release 3.5.3");
        }
        // No server takes this one from zoo.cfg.
        keys.remove("jute.maxbuffer");
        return settings.with(keys).withStandalone(isStandalone(keys));
    }

    static @Nullable Endpoint clientAddress(Layout layout, @Nullable Path given) throws IOException {
        Path config = given == null ? find(layout.dataDir(), "dataDir") : given;
        Map<String, String> keys = config == null ? new HashMap<>() : keysOf(config);
        if (keys.containsKey("clientPort")) {
            String host = keys.getOrDefault("clientPortAddress", Endpoint.ANY_HOST);
            return Endpoint.parse((host.matches("[^\\[]*:.*") ? "[" + host + "]" : host) + ":" + keys.get("clientPort"))
                    .on(LOOPBACK);
        }
        if (keys.containsKey("dynamicConfigFile")) {
            keys.putAll(keysOf(Path.of(keys.get("dynamicConfigFile"))));
        }
        String id = SmallFiles.read(new LocalDisk(), layout.dataDir().resolve("myid"));
        String line = id == null ? null : keys.get("server." + id.replaceAll("[^0-9]", ""));
        Endpoint client = line == null ? null : Member.parse(0, line).client();
        return client == null ? null : client.on(LOOPBACK);
    }

    /** The keys of a zoo.cfg, with none of the checks that could keep a server from starting on it. */
    static Map<String, String> keysOf(Path config) {
        Map<String, String> keys = new HashMap<>();
        for (PropertiesFile.Line line : PropertiesFile.read(config).lines()) {
            if (line.key() != null && !line.value().isEmpty()) {
                keys.put(line.key(), line.value());
            }
        }
        return keys;
    }

    private static boolean isStandalone(Map<String, String> keys) {
        return !keys.containsKey("dynamicConfigFile")
                && !"false".equalsIgnoreCase(keys.get("standaloneEnabled"))
                && keys.keySet().stream()
                                .filter(key -> key.matches("server\\.[0-9]+"))
                                .count()
                        <= 1;
    }

    /** The directories of the node whose zoo.cfg is in a usual place, and names this one as either of them. */
    static @Nullable Layout nodeAround(Path directory) {
        Path config = find(directory, "dataDir");
        config = config == null ? find(directory, "dataLogDir") : config;
        Map<String, String> keys = config == null ? Map.of() : keysOf(config);
        String data = keys.get("dataDir");
        String logs = keys.get("dataLogDir");
        return data == null || logs == null || isSame(Path.of(data), Path.of(logs))
                ? null
                : Layout.of(Path.of(data), Path.of(logs));
    }

    private static @Nullable Path find(Path directory, String key) {
        Stream<Path> places = Stream.concat(
                Stream.ofNullable(System.getenv("ZOOCFGDIR")).map(folder -> Path.of(folder, "zoo.cfg")),
                USUAL_PLACES.stream()
                        .map(directory::resolve)
                        .map(place -> Files.exists(place) ? place : place.normalize()));
        return places.filter(place -> names(place, key, directory)).findFirst().orElse(null);
    }

    private static boolean names(Path config, String key, Path directory) {
        try {
            String value = Files.isRegularFile(config) ? keysOf(config).get(key) : null;
            return value != null && isSame(Path.of(value), directory);
        } catch (ConfigException | InvalidPathException ofAnotherNode) {
            return false;
        }
    }

    /** Equal paths are the same even if nothing is there yet. */
    private static boolean isSame(Path one, Path other) {
        try {
            return Files.isSameFile(one.toAbsolutePath(), other.toAbsolutePath());
        } catch (IOException oneIsMissing) {
            return false;
        }
    }

    /** The files may have come from anywhere, so their flags are picked out of the text, and no script is run. */
    private static Map<String, String> flagsBeside(Path config) throws IOException {
        Map<String, String> flags = new HashMap<>();
        for (String name : List.of("zookeeper-env.sh", "java.env")) {
            Path script = config.resolveSibling(name);
            if (Files.isRegularFile(script) && Files.isReadable(script)) {
                FLAG.matcher(Files.readString(script, ISO_8859_1).replaceAll("(?m)(^|[ \t])#.*", ""))
                        .results()
                        .forEach(flag -> flags.put(flag.group(1), flag.group(2)));
            }
        }
        return flags;
    }

    private static Map<String, String> withoutPrefix(Map<String, String> properties) {
        Map<String, String> keys = new HashMap<>();
        properties.forEach((name, value) ->
                keys.put(name.startsWith(PROPERTY_PREFIX) ? name.substring(PROPERTY_PREFIX.length()) : name, value));
        return keys;
    }
}
