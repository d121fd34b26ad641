package io.quorate.cli.setup;

import io.quorate.agent.api.ConfigValues.Entry;
import io.quorate.config.Keys;
import io.quorate.config.Settings;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Where running nodes differ.
 *
 * @param uncompared secrets that several nodes have, and that could not be held against each other
 */
record Comparison(List<Difference> differences, List<String> uncompared) {
    /** Each node may have its own, or none. */
    private static final Pattern OWN = Pattern.compile(
            "dataDir|dataLogDir|dynamicConfigFile|peerType|.*Address|metricsProvider\\.http(Host|Port)|admin\\.serverPort|agent\\.port|jvm\\.heap|log\\.(dir|file)");

    /** Each node may have its own, but it matters whether it has one. */
    private static final Pattern OWN_IF_ANY = Pattern.compile(
            ".*([fF]ile|Port|Store\\.(location|passwordPath)|keyStore\\.password)|java\\.security\\..*");

    /** @param value null where the key is not set */
    record Group(@Nullable String value, List<Long> nodes) {}

    record Difference(String key, List<Group> values) {}

    /** With {@code all}, it includes the keys in which nodes are expected to differ. */
    static Comparison of(List<NodeValues> nodes, boolean all) {
        Set<String> keys = new TreeSet<>();
        nodes.forEach(node -> keys.addAll(node.values().keySet()));
        Comparison comparison = new Comparison(new ArrayList<>(), new ArrayList<>());
        for (String key : keys) {
            if (all || !OWN.matcher(key).matches()) {
                // A key that Quorate ignores can make a difference only between Apache's nodes.
                List<NodeValues> affected = all || !Keys.isIgnored(key)
                        ? nodes
                        : nodes.stream()
                                .filter(node -> node.sight() == NodeValues.Sight.PROPERTIES)
                                .toList();
                comparison.compare(
                        key, affected, !all && OWN_IF_ANY.matcher(key).matches());
            }
        }
        return comparison;
    }

    private void compare(String key, List<NodeValues> nodes, boolean presenceOnly) {
        List<NodeValues> holders =
                nodes.stream().filter(node -> node.values().containsKey(key)).toList();
        boolean secret = key.equals("quorate.sessionSecretFile")
                || (!presenceOnly && Keys.isMasked(key) && !key.startsWith("jvm.") && !key.startsWith("server."));
        boolean comparable = holders.stream()
                .allMatch(node -> node.fingerprintKey() != null
                        && node.fingerprintKey().equals(holders.get(0).fingerprintKey()));
        if (secret && !comparable && holders.size() > 1) {
            uncompared.add(key);
        }
        Map<String, Group> groups = new LinkedHashMap<>();
        for (NodeValues node : nodes) {
            Entry entry = node.values().get(key);
            if (entry == null && !node.wouldTell(key)) {
                continue;
            }
            String value = entry == null ? defaultOf(key, holders) : entry.value();
            if (key.equals("clientPort") && entry == null) {
                value = listedClientPort(node);
            }
            String identity = identity(key, value, presenceOnly);
            if (secret && entry != null) {
                identity = "secret " + (comparable ? entry.fingerprint() : "");
                value = Settings.MASK;
            }
            Group first = new Group(value, new ArrayList<>());
            groups.computeIfAbsent(identity, unused -> first).nodes().add(node.id());
        }
        if (groups.size() > 1) {
            differences.add(new Difference(key, List.copyOf(groups.values())));
        }
    }

    private static String identity(String key, @Nullable String value, boolean presenceOnly) {
        if (value == null || value.isEmpty() || (presenceOnly && value.equals("0"))) {
            return "unset";
        }
        if (key.equals("4lw.commands.whitelist")) {
            return new TreeSet<>(List.of(value.split("\\s*,\\s*"))).toString();
        }
        return presenceOnly ? "set" : "=" + value;
    }

    private static @Nullable String listedClientPort(NodeValues node) {
        Entry line = node.values().get("server." + node.id());
        return line == null || !line.value().contains(";") ? null : line.value().replaceFirst(".*[;:]", "");
    }

    /** A node does not tell the defaults of a part that is off, and another node may. */
    private static @Nullable String defaultOf(String key, List<NodeValues> holders) {
        return holders.stream()
                .map(node -> Objects.requireNonNull(node.values().get(key)))
                .filter(entry -> entry.source().equals("default"))
                .map(Entry::value)
                .findFirst()
                .orElse(null);
    }
}
