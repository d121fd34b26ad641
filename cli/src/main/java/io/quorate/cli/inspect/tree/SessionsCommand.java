package io.quorate.cli.inspect.tree;

import io.quorate.cli.Command;
import io.quorate.cli.Invocation;
import io.quorate.cli.inspect.source.Opened;
import io.quorate.cli.inspect.source.Reading;
import io.quorate.cli.inspect.source.SessionClients;
import io.quorate.cli.inspect.source.StateOptions;
import io.quorate.cli.output.ExitCode;
import io.quorate.cli.output.Page;
import io.quorate.cli.output.Result;
import io.quorate.cli.output.Text;
import io.quorate.tree.DataTree;
import io.quorate.txn.ZnodePath;
import io.quorate.wire.Zxid;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@CommandLine.Command(
        name = "sessions",
        description = "Lists the open sessions, with their clients and ephemerals.",
        footer = {"Example:", "  quorate inspect sessions /var/lib/zookeeper --at '10m ago'"})
public final class SessionsCommand implements Command.ReadOnly {
    @Mixin
    private StateOptions state = new StateOptions();

    @Option(names = "--clients-from", paramLabel = "PATH", description = SessionClients.MORE_HELP)
    private List<Path> otherNodes = new ArrayList<>();

    /** The timeout is null if the session is gone though its ephemerals are not. {@code server} made the id. */
    record Session(
            String session,
            long server,
            @Nullable Integer timeoutMillis,
            SessionClients.@Nullable Client client,
            List<String> ephemerals) {}

    record Sessions(String zxid, boolean complete, List<Session> sessions) implements Result {
        @Override
        public void print(Page page) {
            page.line(Text.count(sessions.size(), "session"), " at ", zxid);
            for (Session open : sessions) {
                page.line(
                        open.session,
                        "  opened on node " + open.server,
                        open.timeoutMillis == null
                                ? ", gone, and has left orphans"
                                : ", timeout " + Text.duration(Duration.ofMillis(open.timeoutMillis)),
                        open.client == null ? "" : ", client " + open.client,
                        ", " + Text.count(open.ephemerals.size(), "ephemeral"));
                open.ephemerals.forEach(path -> page.line("    ", path));
            }
        }

        @Override
        public ExitCode exitCode() {
            return complete ? ExitCode.OK : ExitCode.FAILED;
        }
    }

    @Override
    public Result run(Invocation invocation) throws IOException {
        try (Reading reading = new Reading(invocation.console())) {
            Opened opened = state.withClients(invocation, reading);
            DataTree tree = opened.tree(reading);
            Set<Long> ids = new TreeSet<>(Long::compareUnsigned);
            ids.addAll(tree.sessions().keySet());
            ids.addAll(tree.ephemeralOwners());
            SessionClients clients = SessionClients.of(opened.source()).and(otherNodes);
            clients.load(ids::contains);
            List<Session> sessions = new ArrayList<>();
            for (long id : ids) {
                List<String> ephemerals = tree.ephemerals(id).stream()
                        .sorted()
                        .map(ZnodePath::toString)
                        .toList();
                sessions.add(
                        new Session(Zxid.hex(id), id >>> 56, tree.sessions().get(id), clients.latest(id), ephemerals));
            }
            return new Sessions(Zxid.hex(tree.lastZxid()), reading.outcome() == ExitCode.OK, sessions);
        }
    }
}
