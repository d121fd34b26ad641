package io.quorate.agent;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.quorate.agent.api.ConfigValues;
import io.quorate.agent.api.ConfigValues.Edit;
import io.quorate.agent.api.ConfigValues.Entry;
import io.quorate.agent.http.Reply;
import io.quorate.agent.http.Routes;
import io.quorate.agent.monitor.Monitor;
import io.quorate.config.ConfigException;
import io.quorate.config.Keys;
import io.quorate.config.NodeConfig;
import io.quorate.config.Settings;
import io.quorate.config.Value;
import io.quorate.config.Value.Source;
import io.quorate.membership.Member;
import io.quorate.membership.Membership;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Tells the values that the node runs with, and holds them against what a start would find in its files now. */
final class ConfigValuesRoute {
    private static final String SHARED_SECRET = "quorate.sessionSecretFile";

    /** The node rewrites these itself when the members change. */
    private static final Set<String> REWRITTEN = Set.of("dynamicConfigFile", "peerType");

    private final Monitor monitor;
    private final NodeConfig running;
    private final @Nullable String sharedSecret;

    ConfigValuesRoute(Monitor monitor) {
        this.monitor = monitor;
        running = monitor.server().config();
        sharedSecret = content(running.settings().path(SHARED_SECRET));
    }

    void addTo(Routes routes) {
        routes.get(ConfigValues.PATH, Routes.Access.READ, request -> Reply.json(describe()));
    }

    private ConfigValues describe() throws InterruptedException, TimeoutException {
        Membership members = running.standalone()
                ? Membership.NONE
                : Membership.parse(monitor.view().config());
        Map<String, Value> values = values(running, members);
        String tokens = String.valueOf(content(running.agent().tokenFile()));
        List<Entry> entries = new ArrayList<>();
        values.forEach((key, value) -> entries.add(entry(key, value, tokens)));
        lines(members).forEach((key, line) -> entries.add(new Entry(key, line, "members", null, null, null)));
        entries.add(new Entry("jvm.heap", (Runtime.getRuntime().maxMemory() >> 20) + " MiB", "jvm", null, null, null));
        entries.sort(Comparator.comparing(Entry::key));
        Startup.Verdict files = Startup.check(running.file(), System.getenv());
        ConfigException refusal = files.refusal();
        NodeConfig next = files.config();
        return new ConfigValues(
                entries,
                next == null ? List.of() : edits(values, members, next),
                refusal == null ? null : refusal.getMessage(),
                ConfigValues.fingerprint("", tokens));
    }

    private Entry entry(String key, Value value, String tokens) {
        String secret = key.equals(SHARED_SECRET) ? sharedSecret : Keys.isMasked(key) ? value.inForce() : null;
        return new Entry(
                key,
                Objects.requireNonNull(shown(key, value)),
                value.source().name().toLowerCase(Locale.ROOT),
                value.place(),
                value.remark(),
                secret == null ? null : ConfigValues.fingerprint(secret, tokens));
    }

    private List<Edit> edits(Map<String, Value> now, Membership members, NodeConfig next) {
        Map<String, Value> then = values(next, next.members().active());
        Set<String> keys = new TreeSet<>(now.keySet());
        keys.addAll(then.keySet());
        keys.removeAll(REWRITTEN);
        List<Edit> edits = new ArrayList<>();
        for (String key : keys) {
            if (isEdited(now.get(key), then.get(key))) {
                edits.add(new Edit(key, shown(key, now.get(key)), shown(key, then.get(key))));
            }
        }
        String secret = content(next.settings().path(SHARED_SECRET));
        if (sharedSecret != null && secret != null && !sharedSecret.equals(secret)) {
            edits.add(new Edit(SHARED_SECRET + " (its content)", Settings.MASK, Settings.MASK));
        }
        Map<String, String> listed = lines(members);
        Map<String, String> written = lines(next.members().active());
        Set<String> lineKeys = new TreeSet<>(listed.keySet());
        lineKeys.addAll(written.keySet());
        // A node may go by a list that it has learnt from its peers, and never writes down.
        boolean untouched = written.equals(lines(running.members().active()));
        lineKeys.stream()
                .filter(key -> !untouched && !Objects.equals(listed.get(key), written.get(key)))
                .forEach(key -> edits.add(new Edit(key, listed.get(key), written.get(key))));
        if (next.id() != running.id()) {
            edits.add(new Edit("myid", Long.toString(running.id()), Long.toString(next.id())));
        }
        return edits;
    }

    /** A default changes only along with another key, and an option of the command line is in no file. */
    private static boolean isEdited(@Nullable Value now, @Nullable Value then) {
        if (then == null || then.source() == Source.DEFAULT) {
            if (now == null || now.source() == Source.DEFAULT || now.source() == Source.JVM) {
                return false;
            }
        }
        return now == null || then == null || !now.inForce().equals(then.inForce());
    }

    /** Without the member list, and with the client port wherever it was given. */
    private static Map<String, Value> values(NodeConfig config, Membership members) {
        Map<String, Value> values = config.settings().values();
        values.keySet().removeIf(key -> Membership.isMembershipKey(key) && !Keys.isIgnored(key));
        Member self = members.member(config.id());
        if (self != null && self.client() != null) {
            values.remove("clientPort");
            if (!self.client().wildcard()
                    || config.settings().get("clientPortAddress", "0.0.0.0").equals("0.0.0.0")) {
                values.remove("clientPortAddress");
            }
        }
        return values;
    }

    private static Map<String, String> lines(Membership members) {
        Map<String, String> lines = new TreeMap<>();
        members.lines().stream().map(line -> line.split("=", 2)).forEach(pair -> lines.put(pair[0], pair[1]));
        return lines;
    }

    private static @Nullable String shown(String key, @Nullable Value value) {
        return value == null ? null : Keys.isMasked(key, value.inForce()) ? Settings.MASK : value.inForce();
    }

    private static @Nullable String content(@Nullable Path file) {
        try {
            return file == null ? null : Files.readString(file, ISO_8859_1).trim();
        } catch (IOException e) {
            // The check of a start reports it.
            return null;
        }
    }
}
