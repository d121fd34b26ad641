package io.quorate.cli.backup;

import io.quorate.agent.api.Deadline;
import io.quorate.cli.cluster.Background;
import io.quorate.cli.output.CliException;
import io.quorate.cli.output.Progress;
import io.quorate.cli.output.Text;
import io.quorate.cli.znode.Pipeline;
import io.quorate.cli.znode.ZnodePaths;
import io.quorate.cli.znode.subtree.TreeWalker;
import io.quorate.tree.SealedZnode;
import io.quorate.txn.ZnodePath;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import org.apache.commons.codec.digest.MurmurHash3;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.KeeperException.Code;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.data.ACL;
import org.apache.zookeeper.data.Stat;
import org.jspecify.annotations.Nullable;

/**
 * Compares any ZooKeeper replicas as a client sees them. A walk of each finds the suspects, most of which were merely
 * written meanwhile. A suspect counts only if it reads the same on each node three times over, with a sync before each
 * round: the nodes have then all passed through one zxid while it stood still.
 */
final class ClientComparison {
    private static final int READINGS = 3;
    private static final int ATTEMPTS = 5;
    private static final int REQUESTS_PER_NODE = 256;

    /** A walk notices the deadline itself, at its next znode. */
    private static final Duration LAST_REPLY = Duration.ofMinutes(1);

    /** One znode on one node. */
    private record View(long data, List<ACL> acl, Stat stat) {
        /** Apache shows a super user the ACL that holds the limits, and Quorate does not, so only its version counts. */
        static View of(String path, byte @Nullable [] data, List<ACL> acl, Stat stat) {
            List<ACL> comparable = SealedZnode.include(ZnodePath.of(path)) ? List.of() : acl;
            return new View(data == null ? 0 : MurmurHash3.hash128x64(data)[0] | 1, comparable, stat);
        }

        long fingerprint() {
            return data * 31 + Objects.hash(acl, stat);
        }
    }

    private final List<Long> ids;
    private final List<ZooKeeper> clients;
    private final Progress progress;
    private final Duration timeout;
    private final Deadline deadline;
    private final Set<String> hidden = ConcurrentHashMap.newKeySet();

    ClientComparison(List<Long> ids, List<ZooKeeper> clients, Progress progress, Duration timeout) {
        this.ids = ids;
        this.clients = clients;
        this.progress = progress;
        this.timeout = timeout;
        this.deadline = Deadline.after(timeout);
    }

    Agreement run(List<Agreement.Replica> replicas, Majority majority, int limit)
            throws IOException, KeeperException, InterruptedException {
        List<Map<String, Long>> walks = walkAll();
        List<Integer> znodeCounts = walks.stream().map(Map::size).toList();
        Map<String, Long> first = walks.get(0);
        Set<String> suspects = new TreeSet<>();
        for (Map<String, Long> other : walks.subList(1, walks.size())) {
            first.forEach((path, print) -> {
                if (!print.equals(other.remove(path))) {
                    suspects.add(path);
                }
            });
            suspects.addAll(other.keySet());
        }
        suspects.remove(ZooDefs.CONFIG_NODE);
        Map<String, List<@Nullable View>> settled = new TreeMap<>();
        progress.label("reading again what differs");
        for (int attempt = 0; attempt < ATTEMPTS && !suspects.isEmpty(); attempt++) {
            settle(suspects, settled);
        }
        List<Long> agreeing = majority.reference(groups(settled.values()));
        int reference = ids.indexOf(agreeing.get(0));
        for (int node = 0; node < clients.size(); node++) {
            replicas.add(replica(node, reference, settled, limit));
        }
        long unchecked = (long) hidden.size() + suspects.size();
        return Agreement.of(null, agreeing, majority, znodeCounts.get(reference), unchecked, replicas);
    }

    /** Groups the nodes that show the same in every znode that differs somewhere. */
    private Collection<List<Long>> groups(Collection<List<@Nullable View>> rows) {
        Map<List<@Nullable View>, List<Long>> groups = new LinkedHashMap<>();
        for (int node = 0; node < ids.size(); node++) {
            List<@Nullable View> shown = new ArrayList<>();
            for (List<@Nullable View> row : rows) {
                shown.add(row.get(node));
            }
            groups.computeIfAbsent(shown, unseen -> new ArrayList<>()).add(ids.get(node));
        }
        return groups.values();
    }

    /** Apache takes one request at a time from a connection, however many wait, so only connections add speed. */
    private List<Map<String, Long>> walkAll() throws IOException, KeeperException, InterruptedException {
        progress.label("reading");
        List<Future<Map<String, Long>>> walks = clients.stream()
                .map(client -> Background.start(() -> walk(client)))
                .toList();
        try {
            List<Map<String, Long>> prints = new ArrayList<>();
            for (Future<Map<String, Long>> walk : walks) {
                prints.add(Background.await(walk, timeout.plus(LAST_REPLY)));
            }
            return prints;
        } catch (IOException e) {
            if (e.getCause() instanceof KeeperException refusal) {
                throw refusal;
            }
            throw e;
        } finally {
            walks.forEach(walk -> walk.cancel(true));
        }
    }

    private Map<String, Long> walk(ZooKeeper client) throws KeeperException, InterruptedException {
        Map<String, Long> prints = new HashMap<>();
        TreeWalker.Observer observer = new TreeWalker.Observer() {
            @Override
            public void visited() {
                checkDeadline();
                progress.advance(1);
            }

            @Override
            public void denied(String path) {
                hidden.add(path);
            }
        };
        client.sync(ZnodePaths.ROOT);
        TreeWalker.walk(
                client,
                ZnodePaths.ROOT,
                TreeWalker.Detail.DATA_AND_ACL,
                Integer.MAX_VALUE,
                observer,
                znode -> prints.put(
                        znode.path(),
                        View.of(znode.path(), znode.data(), znode.acl(), znode.stat())
                                .fingerprint()));
        return prints;
    }

    /** A tree can grow faster than it is walked. */
    private void checkDeadline() {
        if (deadline.passed()) {
            throw CliException.failed("the replicas were not compared within " + Text.duration(timeout))
                    .advise("Raise --timeout, or compare while fewer znodes are being created.");
        }
    }

    /** Takes out of {@code suspects} those on which the nodes agree, and those that stand still. */
    private void settle(Set<String> suspects, Map<String, List<@Nullable View>> settled)
            throws KeeperException, InterruptedException {
        Map<String, List<@Nullable View>> still = read(suspects);
        for (int reading = 1; ; reading++) {
            still.entrySet()
                    .removeIf(entry -> new HashSet<>(entry.getValue()).size() == 1 && suspects.remove(entry.getKey()));
            if (reading == READINGS) {
                break;
            }
            Map<String, List<@Nullable View>> again = read(still.keySet());
            still.entrySet().removeIf(entry -> !entry.getValue().equals(again.get(entry.getKey())));
        }
        suspects.removeAll(still.keySet());
        settled.putAll(still);
    }

    private Map<String, List<@Nullable View>> read(Collection<String> paths)
            throws KeeperException, InterruptedException {
        for (ZooKeeper client : clients) {
            client.sync(ZnodePaths.ROOT);
        }
        Map<String, List<@Nullable View>> views = new HashMap<>();
        Pipeline pipeline = new Pipeline();
        for (String path : paths) {
            checkDeadline();
            List<@Nullable View> row = Arrays.asList(new View[clients.size()]);
            views.put(path, row);
            for (int node = 0; node < clients.size(); node++) {
                ask(pipeline, node, path, row);
            }
            pipeline.drainTo(REQUESTS_PER_NODE * clients.size());
        }
        pipeline.drainTo(0);
        return views;
    }

    /** Replies come in order, so the ACL is there when the data arrives. A znode that cannot be read stays null. */
    private void ask(Pipeline pipeline, int node, String path, List<@Nullable View> row) {
        List<ACL> acl = new ArrayList<>();
        ZooKeeper client = clients.get(node);
        pipeline.send(reply -> client.getACL(
                path,
                null,
                (rc, p, context, entries, stat) ->
                        reply.arrived(rc, code -> acl.addAll(code == Code.OK ? entries : List.of())),
                null));
        pipeline.send(reply -> client.getData(
                path,
                false,
                (rc, p, context, data, stat) -> reply.arrived(rc, code -> {
                    if (code == Code.OK) {
                        row.set(node, View.of(path, data, acl, stat));
                    } else if (code != Code.NONODE && code != Code.NOAUTH) {
                        throw KeeperException.create(code, path);
                    }
                }),
                null));
    }

    private Agreement.Replica replica(int node, int reference, Map<String, List<@Nullable View>> settled, int limit) {
        List<Agreement.Difference> differences = new ArrayList<>();
        settled.forEach((path, row) -> {
            View ours = row.get(reference);
            View theirs = row.get(node);
            if (!Objects.equals(ours, theirs)) {
                String how = ours == null || theirs == null
                        ? "only in node " + ids.get(ours == null ? node : reference)
                        : "differs in " + Text.list(fields(ours, theirs));
                differences.add(new Agreement.Difference(path, how));
            }
        });
        return new Agreement.Replica(
                ids.get(node),
                null,
                differences.size(),
                0,
                differences.subList(0, Math.min(limit, differences.size())));
    }

    private static List<String> fields(View a, View b) {
        List<String> fields = new ArrayList<>();
        if (a.data != b.data) {
            fields.add("data");
        }
        if (!a.acl.equals(b.acl)) {
            fields.add("acl");
        }
        if (!a.stat.equals(b.stat)) {
            fields.add("stat");
        }
        return fields;
    }
}
