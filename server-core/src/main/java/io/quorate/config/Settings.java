package io.quorate.config;

import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The values in force, by their names in zoo.cfg: those of the file, over those of the system properties. A value
 * that cannot be used raises a {@link ConfigException}. Warnings gather here during start-up.
 */
public final class Settings {
    /** What stands for a secret. */
    public static final String MASK = "****";

    private static final int MAX_SHOWN_CHARS = 120;

    /** A value, and where it was given: a file and line, or a system property. */
    record Given(String value, String place, Value.Source source) {}

    private final Path file;
    private final SortedMap<String, Given> given = new TreeMap<>();
    private final Set<String> warnings = Collections.synchronizedSet(new LinkedHashSet<>());

    // What the parts have made of the keys that they asked for. So no table of defaults can be out of step with them.
    private final Map<String, String> inForce = new ConcurrentHashMap<>();
    private final Map<String, String> remarks = new ConcurrentHashMap<>();
    private List<String> scriptOptions = List.of();

    Settings(Path file) {
        this.file = file;
    }

    /** Reads zoo.cfg, and refuses keys that would leave something unguarded. */
    public static Settings read(Path file, Map<String, String> systemProperties) {
        return SettingsReader.read(PropertiesFile.read(file), systemProperties, Set.of());
    }

    /** The settings that a running node tells, taken as they are. */
    public static Settings told(String node, Map<String, String> told) {
        Settings settings = new Settings(Path.of(node));
        told.forEach((name, value) -> settings.put(name, new Given(value, node, Value.Source.FILE)));
        return settings;
    }

    @Nullable
    Given put(String key, Given value) {
        return given.put(key, value);
    }

    public Path file() {
        return file;
    }

    /** Null if the key is absent or its value is empty. */
    public @Nullable String get(String key) {
        Given value = given.get(key);
        return value == null || value.value().isEmpty() ? null : value.value();
    }

    public String get(String key, String fallback) {
        String value = get(key);
        return value != null ? value : fallback.isEmpty() ? fallback : noted(key, fallback);
    }

    /** Notes a value in force that is not simply the one that was read. */
    <T> T uses(String key, T value) {
        inForce.put(key, value.toString());
        return value;
    }

    private <T> T noted(String key, T value) {
        inForce.putIfAbsent(key, value.toString());
        return value;
    }

    public String require(String key, String why) {
        String value = get(key);
        if (value == null) {
            throw error(key, "it is not set. " + why);
        }
        return value;
    }

    /** Apache takes any value of a property but true for false. So does this, unless a guard may have been meant. */
    public boolean flag(String key, boolean fallback) {
        String value = get(key);
        if (value == null) {
            return noted(key, fallback);
        }
        if (!value.matches("(?i)true|false")) {
            String cause = unreadable(value, "is neither true nor false");
            if (!Keys.isApacheProperty(key) || (Keys.guards(key) && !isOff(value))) {
                throw error(key, cause);
            }
            warn(key, cause + ". It counts as false, as on Apache");
        }
        return noted(key, Boolean.parseBoolean(value));
    }

    static boolean isOff(String value) {
        return value.matches("(?i)false|no|off|0");
    }

    public int integer(String key, int fallback, int min, int max) {
        return (int) number(key, fallback, min, max);
    }

    /** Decimal, or hexadecimal after {@code 0x}. One of Apache's properties gets a warning where others get an error. */
    public long number(String key, long fallback, long min, long max) {
        return noted(key, parse(key, fallback, min, max));
    }

    private long parse(String key, long fallback, long min, long max) {
        String value = get(key);
        if (value == null) {
            return fallback;
        }
        long number;
        try {
            number = value.matches("0[xX].*") ? Long.parseLong(value.substring(2), 16) : Long.parseLong(value);
        } catch (NumberFormatException e) {
            return instead(key, unreadable(value, "is not a whole number"), fallback);
        }
        if (number < min) {
            return instead(key, number + " is below the least, " + min, fallback);
        }
        return number > max ? instead(key, number + " is above the most, " + max, max) : number;
    }

    private long instead(String key, String cause, long substitute) {
        if (!Keys.isApacheProperty(key) || key.endsWith("Port")) {
            throw error(key, cause);
        }
        warn(key, cause + ". The node uses " + substitute);
        return substitute;
    }

    /** Made absolute from the working directory, as Apache does. */
    public @Nullable Path path(String key) {
        String value = get(key);
        try {
            return value == null ? null : Path.of(value).toAbsolutePath();
        } catch (InvalidPathException e) {
            throw error(key, "it is not a path that this locale can spell: " + e.getReason());
        }
    }

    /** The keys that start with {@code prefix}, whole, and their values. */
    public SortedMap<String, String> withPrefix(String prefix) {
        SortedMap<String, String> found = new TreeMap<>();
        given.subMap(prefix, prefix + Character.MAX_VALUE).forEach((key, value) -> found.put(key, value.value()));
        return found;
    }

    /** The keys that are given, and the defaults that have been asked for. Secrets are not masked. */
    public SortedMap<String, Value> values() {
        SortedMap<String, Value> values = new TreeMap<>();
        inForce.forEach((key, value) -> values.put(key, new Value(value, null, Value.Source.DEFAULT, null, null)));
        values.keySet().removeIf(key -> Keys.isIgnored(key) || Keys.find(key) == null);
        given.forEach((key, one) -> {
            String remark = Keys.isIgnored(key) ? "ignored" : Keys.find(key) == null ? "unknown key" : remarks.get(key);
            values.put(
                    key,
                    new Value(inForce.getOrDefault(key, one.value()), one.value(), one.source(), one.place(), remark));
        });
        if (!scriptOptions.isEmpty()) {
            values.put(
                    Keys.JVM_OPTIONS, new Value(String.join(" ", scriptOptions), null, Value.Source.ENV, null, null));
        }
        return values;
    }

    /** The options other than properties that Apache's scripts give the JVM. */
    void scriptOptions(List<String> options) {
        scriptOptions = options;
    }

    /** Everything that is given, fit to be shown. */
    public SortedMap<String, String> masked() {
        SortedMap<String, String> all = withPrefix("");
        all.replaceAll((key, value) -> Keys.isMasked(key, value) ? MASK : value);
        return all;
    }

    public ConfigException error(String key, String cause) {
        String misspelt = given.containsKey(key)
                ? ""
                : given.keySet().stream()
                        .filter(other ->
                                Keys.find(other) == null && Keys.nearest(other).equals(Optional.of(key)))
                        .findFirst()
                        .map(other -> ". Is " + shown(other) + " meant to be " + key + "?")
                        .orElse("");
        return new ConfigException(about(key, cause) + misspelt);
    }

    public void warn(String key, String remark) {
        remarks.putIfAbsent(key, printable(remark));
        warnings.add(about(key, remark));
    }

    void warn(String remark) {
        warnings.add(printable(remark));
    }

    public List<String> warnings() {
        return List.copyOf(warnings);
    }

    /** The keys that are given, and tune a part that Quorate does not have. */
    public List<String> ignored() {
        return given.keySet().stream().filter(Keys::isIgnored).toList();
    }

    private static String unreadable(String value, String cause) {
        String hint = value.contains("#")
                ? ". A comment needs a line of its own"
                : value.startsWith("\"") || value.startsWith("'") ? ". Values take no quotes" : "";
        return "'" + shown(value) + "' " + cause + hint;
    }

    private String about(String key, String text) {
        Given value = given.get(key);
        return (value == null ? file : value.place()) + ": " + shown(key) + ": " + printable(text);
    }

    /** A message may hold a value, or a path that was made from one. */
    private static String printable(String text) {
        return text.replaceAll("\\s*\\n\\s*", " ").replaceAll("\\p{Cc}", "?");
    }

    /** Text from a file, made safe for a terminal. */
    static String shown(String text) {
        String start = text.length() > MAX_SHOWN_CHARS ? text.substring(0, MAX_SHOWN_CHARS) + "..." : text;
        return start.replaceAll("\\p{C}", "?");
    }
}
