package io.quorate.cli.setup;

import io.quorate.agent.api.ConfigValues.Entry;
import io.quorate.cli.output.CliException;
import io.quorate.cli.output.Text;
import io.quorate.config.Keys;
import io.quorate.config.Settings;
import io.quorate.membership.Endpoint;
import io.quorate.membership.Member;
import io.quorate.membership.Membership;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * The settings that a new node takes from the running members. Where they disagree on who is let in, there is none to
 * take. It does no I/O.
 *
 * @param settings as zoo.cfg spells them, but for the new node's own folder and host, which {@link #on} puts in
 * @param model the member whose ports and directories the new node has
 */
record Inheritance(SortedMap<String, String> settings, Donor model, List<String> warnings) {
    /** The ports that zoo.cfg has beside those of the server line. */
    static final Set<String> PORTS = Set.of(
            "clientPort",
            "secureClientPort",
            "admin.serverPort",
            "agent.port",
            "observerMasterPort",
            "metricsProvider.httpPort");

    private static final Set<String> ADDRESSES =
            Set.of("clientPortAddress", "secureClientPortAddress", "admin.serverAddress", "metricsProvider.httpHost");
    private static final Set<String> NOT_INHERITED = Set.of("dynamicConfigFile", "peerType", "jvm.heap");
    private static final Set<String> DIRECTORIES = Set.of("dataDir", "dataLogDir");

    // No value in zoo.cfg has a zero byte.
    private static final String OWN_FOLDER = "\0folder";
    private static final String OWN_HOST = "\0host";

    /** A running member that tells its settings. */
    record Donor(Member line, Path configDir, NodeValues values) {
        long id() {
            return line.id();
        }

        /** The keys that are set, such that two nodes which are set up alike have equal ones. */
        private Map<String, String> portable() {
            Map<String, String> portable = new TreeMap<>();
            for (Entry entry : values.values().values()) {
                String key = entry.key();
                boolean closed = key.endsWith("lientPort") && entry.value().equals("0");
                boolean unknown = Keys.isMasked(key) && !Keys.isKnown(key);
                if (!entry.source().equals("default")
                        && !NOT_INHERITED.contains(key)
                        && !Membership.isMembershipKey(key)
                        && !closed
                        && !unknown) {
                    portable.put(key, portable(key, entry.value()));
                }
            }
            if (line.client() != null) {
                portable.put("clientPort", Integer.toString(line.client().port()));
                if (!line.client().wildcard()) {
                    portable.put(
                            "clientPortAddress",
                            portable("clientPortAddress", line.client().host()));
                }
            }
            return portable;
        }

        private String portable(String key, String value) {
            if (ADDRESSES.contains(key)) {
                Endpoint bound = new Endpoint(value, 0);
                return value.equals(line.host()) || !(bound.wildcard() || bound.loopback()) ? OWN_HOST : value;
            }
            return value.startsWith(configDir + "/")
                    ? OWN_FOLDER + value.substring(configDir.toString().length())
                    : value;
        }
    }

    /** The first donor is the model, and breaks ties. */
    static Inheritance from(List<Donor> donors) {
        Map<Donor, Map<String, String>> told = new LinkedHashMap<>();
        donors.forEach(donor -> told.put(donor, donor.portable()));
        Set<String> keys = new TreeSet<>();
        told.values().forEach(settings -> keys.addAll(settings.keySet()));
        donors.forEach(Inheritance::refuseUnapplied);
        Inheritance result = new Inheritance(new TreeMap<>(), donors.get(0), new ArrayList<>());
        for (String key : keys) {
            result.take(key, told);
        }
        for (Donor donor : donors) {
            if (!donor.values().edits().isEmpty()) {
                result.warnings.add("node " + donor.id() + " has edits on disk that it does not run with yet, and"
                        + " they were not taken. See: quorate config diff");
            }
        }
        return result;
    }

    private static void refuseUnapplied(Donor donor) {
        donor.values().edits().stream()
                .filter(edit -> decidesAccess(edit.key()))
                .findFirst()
                .ifPresent(edit -> {
                    throw CliException.refused("node " + donor.id() + " has an edit of " + edit.key()
                                    + " that it does not run with yet. Nothing was changed.")
                            .advise("Undo it, or apply it first: quorate restart --rolling");
                });
    }

    private void take(String key, Map<Donor, Map<String, String>> told) {
        boolean own = PORTS.contains(key) || DIRECTORIES.contains(key);
        Map<Optional<String>, List<Donor>> camps = new LinkedHashMap<>();
        told.forEach((donor, values) -> camps.computeIfAbsent(
                        Optional.ofNullable(values.get(key)).map(value -> own ? "set" : value),
                        value -> new ArrayList<>())
                .add(donor));
        List<Donor> most =
                camps.values().stream().max(Comparator.comparingInt(List::size)).orElseThrow();
        String difference = "the members differ in " + key + " (" + describe(camps) + ")";
        if (camps.size() > 1 && decidesAccess(key)) {
            throw CliException.refused(difference + ", so a new node could be laxer than some. Nothing was changed.")
                    .advise("Make them agree first. See: quorate config diff");
        }
        if (camps.size() > 1) {
            warnings.add(
                    difference + ". The new node is like node " + most.get(0).id());
        }
        String value = Objects.requireNonNull(told.get(most.get(0))).get(key);
        if (value != null) {
            settings.put(key, value);
        }
    }

    private static String describe(Map<Optional<String>, List<Donor>> camps) {
        List<String> parts = new ArrayList<>();
        camps.forEach((value, donors) ->
                parts.add(value.orElse("not set").replace(OWN_FOLDER, ".").replace(OWN_HOST, "its own host") + " on "
                        + Text.nodes(donors.stream().map(Donor::id).toList())));
        return String.join("; ", parts);
    }

    private static boolean decidesAccess(String key) {
        return Keys.guards(key)
                || key.matches("clientPort(Address)?|skipACL|allowSaslFailedClients|4lw\\.commands\\.whitelist"
                        + "|admin\\.serverAddress|superUser.*|.*Provider\\.super.*");
    }

    /** The keys whose values the members keep to themselves. */
    List<String> secrets() {
        return settings.keySet().stream()
                .filter(key -> Settings.MASK.equals(settings.get(key)))
                .toList();
    }

    /** The settings of a node on this host, with its zoo.cfg in this folder. */
    SortedMap<String, String> on(String host, Path configDir) {
        SortedMap<String, String> placed = new TreeMap<>(settings);
        placed.replaceAll(
                (key, value) -> value.replace(OWN_FOLDER, configDir.toString()).replace(OWN_HOST, host));
        return placed;
    }
}
