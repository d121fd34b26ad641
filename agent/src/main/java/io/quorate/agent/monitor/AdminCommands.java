package io.quorate.agent.monitor;

import io.quorate.agent.api.ApiJson;
import io.quorate.agent.http.HttpFailure;
import io.quorate.agent.http.Reply;
import io.quorate.agent.http.Routes;
import io.quorate.agent.http.Routes.Access;
import io.quorate.server.NodeState;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The commands of Apache's AdminServer. Those that reveal a session, a znode or the host, or reset, need the token. */
public final class AdminCommands {
    /** These can be far larger than the heap, and are written as they are read. */
    private static final Set<String> LISTINGS = Set.of("stats", "connections", "watches", "watches_by_path", "dump");

    @FunctionalInterface
    private interface Fields {
        Map<String, Object> of(NodeState state) throws Exception;
    }

    private record Entry(List<String> names, Access access, boolean needsServing, Fields fields) {}

    private final Monitor monitor;
    private final AdminFields fields;

    public AdminCommands(Monitor monitor) {
        this.monitor = monitor;
        fields = new AdminFields(monitor);
    }

    private List<Entry> commands() {
        return List.of(
                open("monitor mntr", Figures::of),
                open("ruok", state -> Map.of()),
                open("server_stats srvr", fields::serverStats),
                open("stats stat", fields::stats),
                open("is_read_only isro", state -> Map.of("read_only", state.readOnly())),
                open("configuration conf config", fields::configuration),
                open("dirs", state -> fields.directories()),
                open("leader lead", AdminFields::leader),
                open("last_snapshot lsnp", state -> fields.lastSnapshot()),
                open("hash", state -> fields.digests()),
                open("observers obsr", AdminFields::observers),
                open("watch_summary wchs", AdminFields::watchSummary),
                new Entry(List.of("voting_view"), Access.OPEN, false, AdminFields::votingView),
                new Entry(List.of("zabstate"), Access.OPEN, false, AdminFields::zabState),
                guarded("connections cons", state -> fields.connections(true)),
                guarded("watches wchc", state -> fields.watches()),
                guarded("watches_by_path wchp", state -> fields.watchesByPath()),
                guarded("dump", state -> fields.dump()),
                guarded("stat_reset srst", state -> done(monitor.fromClients(Listings::resetStats))),
                guarded(
                        "connection_stat_reset crst",
                        state -> done(monitor.fromClients(Listings::resetConnectionStats))),
                new Entry(List.of("environment", "env", "envi"), Access.ADMIN, false, state -> Listings.environment()),
                new Entry(List.of("system_properties", "sysp"), Access.ADMIN, false, state -> fields.properties()),
                guarded("initial_configuration icfg", state -> fields.initialConfiguration()));
    }

    private static Entry open(String names, Fields fields) {
        return new Entry(List.of(names.split(" ")), Access.OPEN, true, fields);
    }

    private static Entry guarded(String names, Fields fields) {
        return new Entry(List.of(names.split(" ")), Access.READ, true, fields);
    }

    private static Map<String, Object> done(boolean unused) {
        return Map.of();
    }

    public void addTo(Routes routes) {
        String root = monitor.config().agent().commandsPath();
        SortedSet<String> primary = new TreeSet<>();
        for (Entry command : commands()) {
            primary.add(command.names().get(0));
            for (String name : command.names()) {
                if (command.names().get(0).endsWith("stat_reset")) {
                    routes.getThatChanges(root + "/" + name, request -> run(command));
                } else {
                    routes.get(root + "/" + name, command.access(), request -> run(command));
                }
            }
        }
        Routes.Route index = request -> Reply.text(
                "text/html; charset=utf-8",
                primary.stream()
                        .map(name -> "<a href=\"" + root + "/" + name + "\">" + name + "</a>\n<br/>\n")
                        .collect(Collectors.joining()));
        routes.get(root, Access.OPEN, index);
        routes.get(root + "/", Access.OPEN, index);
        routes.get(root + "/*", Access.OPEN, request -> unknown(request.path().substring(root.length() + 1)));
        routes.post(root + "/restore", request -> unknown("restore"));
    }

    private Reply run(Entry command) throws Exception {
        String name = command.names().get(0);
        Monitor.Reading reading = monitor.read();
        if (command.needsServing() && (!reading.state().answering() || reading.stalledMillis() > 0)) {
            return document(name, Map.of(), Figures.NOT_SERVING);
        }
        if (name.equals("leader") && reading.state().replica().standalone()) {
            return document(name, Map.of(), "server is not initialized");
        }
        return document(name, command.fields().of(reading.state()), null);
    }

    private static Reply unknown(String name) {
        if (List.of("snapshot", "snap", "restore", "rest").contains(name)) {
            // A backup script that saved a 200 would hold an error message instead of a snapshot.
            throw new HttpFailure(503, "this command is not offered; use 'quorate backup' and 'quorate restore'");
        }
        return document(name, Map.of(), "Unknown command: " + name);
    }

    private static Reply document(String name, Map<String, Object> values, @Nullable String error) {
        Map<String, @Nullable Object> document = new LinkedHashMap<>(values);
        document.put("command", name);
        document.put("error", error);
        return LISTINGS.contains(name)
                ? Reply.stream(Reply.JSON, out -> ApiJson.writeIndented(document, out))
                : Reply.bytes(Reply.JSON, ApiJson.writeIndented(document));
    }
}
