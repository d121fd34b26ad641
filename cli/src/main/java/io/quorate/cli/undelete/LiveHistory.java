package io.quorate.cli.undelete;

import io.quorate.agent.api.DataApi;
import io.quorate.cli.Failures;
import io.quorate.cli.Invocation;
import io.quorate.cli.backup.RunningNode;
import io.quorate.cli.cluster.AgentClient;
import io.quorate.cli.cluster.Cluster;
import io.quorate.cli.cluster.ClusterView;
import io.quorate.cli.cluster.NodeReport;
import io.quorate.cli.inspect.source.SessionClients;
import io.quorate.cli.inspect.source.Source;
import io.quorate.cli.output.CliException;
import io.quorate.cli.output.Progress;
import io.quorate.cli.store.Scratch;
import io.quorate.storage.SessionJournal;
import io.quorate.storage.disk.DataFile;
import io.quorate.storage.disk.Layout;
import io.quorate.storage.history.StopPoint;
import io.quorate.storage.history.TimeSearch;
import io.quorate.tree.DataTree;
import io.quorate.txn.Txn;
import io.quorate.txn.ZnodePath;
import io.quorate.wire.Zxid;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The logs and snapshots of the running nodes, through their agents. Where one node's do not reach, the next is asked. */
final class LiveHistory implements History {

    private static final String FROM_FILES = "Give a backup, or a node's data directory, with --from.";

    /** {@code zxid} is what it had applied, and so is committed. */
    private record Member(long id, AgentClient agent, RunningNode files, long zxid) {}

    private final List<Member> members;
    private final Progress progress;

    private LiveHistory(List<Member> members, Progress progress) {
        this.members = members;
        this.progress = progress;
    }

    static LiveHistory of(Invocation invocation) throws IOException, InterruptedException {
        Cluster cluster = Cluster.of(invocation);
        ClusterView view = cluster.observeMembers();
        List<NodeReport> serving = view.nodes().stream()
                .filter(node -> node.serving() && node.hasAgent())
                .sorted(Comparator.comparing(node -> !node.equals(view.leader())))
                .toList();
        if (serving.isEmpty()) {
            throw CliException.failed("no serving node has an agent, so their logs cannot be read from here")
                    .advise(FROM_FILES);
        }
        Progress progress = invocation.console().progress("reading the logs", 0);
        List<Member> members = new ArrayList<>();
        CliException firstRefusal = null;
        for (NodeReport node : serving) {
            try {
                AgentClient agent = cluster.agent(node);
                Long zxid = node.zxid();
                if (agent != null && zxid != null) {
                    agent.requireToken();
                    members.add(new Member(node.id(), agent, new RunningNode(node.id(), agent, progress), zxid));
                }
            } catch (CliException e) {
                firstRefusal = firstRefusal == null ? e : firstRefusal;
            }
        }
        if (members.isEmpty() && firstRefusal != null) {
            progress.close();
            throw firstRefusal.advise(firstRefusal.adviceAnd(FROM_FILES));
        }
        return new LiveHistory(members, progress);
    }

    @Override
    public String name() {
        return "the nodes' logs";
    }

    @Override
    public Findings search(ZnodePath top, long floorZxid) throws InterruptedException {
        Findings best = null;
        Exception failure = null;
        for (Member member : members) {
            try {
                Findings findings = search(member, top, floorZxid);
                if (findings.hasWholeStory() || findings.reaches(floorZxid)) {
                    return findings;
                }
                best = best == null || findings.firstZxid() < best.firstZxid() ? findings : best;
            } catch (IOException | CliException e) {
                failure = failure == null ? e : failure;
            }
        }
        if (best == null) {
            throw unreadable(failure);
        }
        return best;
    }

    private Findings search(Member member, ZnodePath top, long floorZxid) throws IOException, InterruptedException {
        Findings found =
                BackwardSearch.run(top, starts(member), floorZxid, (after, sink) -> readToTheEnd(member, after, sink));
        if (found == null) {
            throw new IOException("the log of node " + member.id + " does not reach " + Zxid.hex(member.zxid));
        }
        return found;
    }

    /** The zxids after which an unbroken log may begin, oldest first. */
    private static List<Long> starts(Member member) throws IOException, InterruptedException {
        List<Long> zxids = member.files.snapshots().stream()
                .map(DataFile::zxid)
                .filter(zxid -> zxid <= member.zxid)
                .toList();
        return zxids.isEmpty() ? List.of(0L) : zxids;
    }

    private boolean readToTheEnd(Member member, long after, Consumer<Txn> sink) throws IOException {
        long[] reached = {after};
        member.files.readLog(after, member.zxid, txn -> {
            reached[0] = txn.zxid();
            progress.advance(txn.bytes().length);
            sink.accept(txn);
        });
        // Counter 0 is the start of an epoch, and no transaction.
        return reached[0] == member.zxid || Zxid.counter(member.zxid) == 0;
    }

    @Override
    public DataTree treeAt(StopPoint point, ZnodePath top) throws InterruptedException {
        Exception failure = null;
        for (Member member : members) {
            try {
                return treeAt(member, point.isTime() ? zxidAt(member, point.value()) : point.value(), top);
            } catch (IOException | CliException e) {
                failure = failure == null ? e : failure;
            }
        }
        throw unreadable(failure);
    }

    private long zxidAt(Member member, long millis) throws IOException, InterruptedException {
        for (long start : starts(member)) {
            TimeSearch search = new TimeSearch(millis, start == 0);
            if (readToTheEnd(member, start, txn -> search.accept(txn.zxid(), txn.timeMillis()))) {
                return search.finish().zxid();
            }
        }
        throw new IOException("the log of node " + member.id + " does not reach " + Zxid.hex(member.zxid));
    }

    private DataTree treeAt(Member member, long zxid, ZnodePath top) throws IOException, InterruptedException {
        if (zxid > member.zxid) {
            throw new IOException(
                    "the history has not reached " + Zxid.hex(zxid) + "; it ends at " + Zxid.hex(member.zxid));
        }
        List<DataFile> older = member.files.snapshots().stream()
                .filter(snapshot -> snapshot.zxid() <= zxid)
                .toList();
        IOException failure =
                new IOException("the files of node " + member.id + " do not reach back to " + Zxid.hex(zxid));
        progress.label("loading the tree at " + Zxid.hex(zxid));
        // The second is for a snapshot that is damaged, or that Apache finished only after the point.
        for (int index = older.size() - 1; index >= Math.max(0, older.size() - 2); index--) {
            try (Scratch folder = Scratch.create()) {
                return member.files.treeAt(zxid, top, older.get(index), folder.path());
            } catch (IOException e) {
                failure = e;
            }
        }
        throw failure;
    }

    private static CliException unreadable(@Nullable Exception cause) {
        CliException failure =
                cause == null ? CliException.failed("no node's logs can be read") : Failures.explain(cause);
        return failure.advise(failure.adviceAnd(FROM_FILES));
    }

    /** Each node knows the sessions that connected to it. */
    @Override
    public SessionClients clients(Set<Long> sessions) throws IOException {
        try (Scratch folder = Scratch.create()) {
            Layout layout = Layout.loose(folder.path());
            try (OutputStream journal = Files.newOutputStream(SessionJournal.file(layout))) {
                for (Member member : members) {
                    try (InputStream lines = member.agent.stream(DataApi.CLIENTS, AgentClient.TIMEOUT)) {
                        lines.skipNBytes(Long.BYTES);
                        lines.transferTo(journal);
                    } catch (IOException | CliException unanswered) {
                        // The plan then says that the address is not known.
                    }
                }
            }
            SessionClients clients = SessionClients.of(new Source(folder.path(), layout, null, null));
            clients.load(sessions::contains);
            return clients;
        }
    }

    @Override
    public void close() {
        progress.close();
    }
}
