package io.quorate.cli.doctor;

import io.quorate.agent.api.probe.ProbeLink;
import io.quorate.agent.api.probe.ProbeLink.Port;
import io.quorate.agent.api.probe.ProbeReport;
import io.quorate.cli.Command;
import io.quorate.cli.Invocation;
import io.quorate.cli.cluster.Cluster;
import io.quorate.cli.cluster.ClusterView;
import io.quorate.cli.cluster.Matrix;
import io.quorate.cli.doctor.evidence.Wording;
import io.quorate.cli.doctor.report.Notes;
import io.quorate.cli.output.CliException;
import io.quorate.cli.output.ExitCode;
import io.quorate.cli.output.Page;
import io.quorate.cli.output.Result;
import io.quorate.cli.output.Style;
import io.quorate.cli.output.Text;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import picocli.CommandLine;
import picocli.CommandLine.Option;

@CommandLine.Command(
        name = "probe",
        description = "Tries the election, quorum and client ports from every node to every other.",
        footer = {"Example:", "  quorate -s zk1:2181 probe --count 20"})
final class ProbeCommand implements Command.ReadOnly {
    private static final long MIN_TIMEOUT_MILLIS = 200;

    @Option(names = "--count", paramLabel = "N", description = "Connections to each port, up to 20. Default: 5.")
    private int count = ProbeReport.DEFAULT_COUNT;

    @Option(names = "--timeout", paramLabel = "TIME", description = "For each, up to 5s. Default: 1.2s.")
    private Duration timeout = Duration.ofMillis(ProbeReport.DEFAULT_TIMEOUT_MILLIS);

    record Links(List<ProbeLink> links, List<String> unseen) implements Result {
        @Override
        public void print(Page page) {
            Map<List<?>, Object[]> rows = new LinkedHashMap<>();
            Map<Long, ProbeLink.Vote> votes = new TreeMap<>();
            for (ProbeLink link : links) {
                Object[] row = rows.computeIfAbsent(Arrays.asList(link.from(), link.to()), pair ->
                        new Object[] {link.from() == null ? "here" : link.from(), link.to(), "-", "-", "-"});
                row[link.port() == Port.ELECTION ? 2 : link.port() == Port.QUORUM ? 3 : 4] = cell(link);
                if (link.vote() != null && !link.failed()) {
                    votes.put(link.to(), link.vote());
                }
            }
            Page.Table matrix = page.table("FROM", "TO", "ELECTION", "QUORUM", "CLIENT");
            rows.values().forEach(matrix::row);
            matrix.end().line();
            Page.Table ballots = page.table("NODE", "STATE", "BACKS", "ROUND", "EPOCH", "VOTERS");
            votes.forEach((id, vote) -> ballots.row(
                    id,
                    vote.state(),
                    vote.leader() < 0 ? null : vote.leader(),
                    vote.round(),
                    vote.epoch() < 0 ? null : vote.epoch(),
                    vote.voters().isEmpty() ? null : Text.list(vote.voters())));
            ballots.end();
            List<ProbeLink> failed = links.stream().filter(ProbeLink::failed).toList();
            if (!failed.isEmpty()) {
                page.line();
                failed.forEach(link -> page.line(Style.BAD.of("From " + Wording.cite(link))));
            }
            Notes.unseen(page, unseen);
        }

        private static Style.Styled cell(ProbeLink link) {
            if (link.rttMillis() == null) {
                String normal = link.port() == Port.CLIENT ? "open (not to nodes)" : "closed (not leading)";
                return link.expected() ? Style.DIM.of(normal) : Style.BAD.of(Text.word(link.result()));
            }
            String times = String.format(Locale.ROOT, "ok %.1f ms, jitter %.1f", link.rttMillis(), link.jitterMillis());
            return link.loss() == 0
                    ? Style.GOOD.of(times)
                    : Style.WARN.of(times + ", " + Math.round(link.loss() * 100) + "% lost");
        }

        @Override
        public ExitCode exitCode() {
            return links.isEmpty() || links.stream().anyMatch(ProbeLink::failed) ? ExitCode.FAILED : ExitCode.OK;
        }
    }

    @Override
    public Result run(Invocation invocation) throws IOException, InterruptedException {
        if (count < 1 || count > ProbeReport.MAX_COUNT) {
            throw CliException.usage("--count must be from 1 to " + ProbeReport.MAX_COUNT);
        }
        if (timeout.toMillis() < MIN_TIMEOUT_MILLIS || timeout.toMillis() > ProbeReport.MAX_TIMEOUT_MILLIS) {
            throw CliException.usage("--timeout must be from 200ms to 5s");
        }
        Cluster cluster = Cluster.of(invocation);
        ClusterView view = cluster.observeMembers();
        if (view.standalone()) {
            throw CliException.usage("a standalone server has no peers to probe");
        }
        Matrix matrix = Matrix.measure(cluster, view, new ProbeReport.Order(count, timeout.toMillis(), false));
        return new Links(matrix.links(), matrix.unseen());
    }
}
