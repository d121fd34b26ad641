package io.quorate.cli.inspect.log;

import io.quorate.cli.Command;
import io.quorate.cli.Invocation;
import io.quorate.cli.inspect.print.LineFormat;
import io.quorate.cli.inspect.print.Lines;
import io.quorate.cli.inspect.print.TxnPrinter;
import io.quorate.cli.inspect.source.Reading;
import io.quorate.cli.inspect.source.SessionClients;
import io.quorate.cli.inspect.source.Source;
import io.quorate.cli.inspect.source.SourceOptions;
import io.quorate.cli.output.CliException;
import io.quorate.cli.output.Result;
import io.quorate.cli.znode.Typed;
import io.quorate.storage.disk.DataFile;
import io.quorate.storage.disk.Layout;
import io.quorate.storage.disk.LocalDisk;
import io.quorate.storage.log.LogChain;
import io.quorate.storage.log.LogFollower;
import io.quorate.txn.Txn;
import io.quorate.txn.TxnOp;
import java.io.IOException;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@CommandLine.Command(
        name = "log",
        description = "Lists the transactions in all logs, oldest first.",
        footer = {
            "Example:",
            "  quorate inspect log /var/lib/zookeeper --path '/brokers/*' --type delete --since '1h ago'"
        })
public final class LogCommand implements Command {
    private static final long POLL_MILLIS = 100;

    @Mixin
    private SourceOptions files = new SourceOptions();

    @Mixin
    private TxnFilter filter = new TxnFilter();

    @Option(
            names = {"-f", "--follow"},
            description = "Go on showing what a running server logs.")
    private boolean follow;

    @Option(names = "--stats", description = "Sum them up: rates over time, busiest paths and sessions, epochs.")
    private boolean stats;

    @Option(names = "--top", paramLabel = "N", description = "How many of the busiest to list (default 10).")
    private int top = 10;

    @Option(names = "--max-data", paramLabel = "N", description = Lines.MAX_DATA_HELP)
    private int maxData = Lines.DEFAULT_DATA_BYTES;

    private interface Sink {
        void accept(Txn txn, TxnOp op) throws IOException;
    }

    @Override
    public Effect effect() {
        return follow ? Effect.WATCHES : Effect.READS;
    }

    @Override
    public Result run(Invocation invocation) throws IOException, InterruptedException {
        if (follow && stats) {
            throw CliException.usage("--follow and --stats cannot be combined");
        }
        filter.prepare();
        try (Reading reading = new Reading(invocation.console())) {
            Source source = follow ? files.ofNode().whole() : files.since(filter.start(), invocation, reading);
            List<DataFile> logs = Layout.logsFrom(follow ? source.logs() : source.requireLogs(), filter.firstZxid());
            if (stats) {
                LogTally tally = new LogTally();
                read(reading, logs, tally::add);
                return tally.finish(Typed.atLeast(0, top, "--top"), SessionClients.of(source), reading.outcome());
            }
            try (Lines lines = LineFormat.open(invocation, Typed.atLeast(0, maxData, "--max-data"))) {
                TxnPrinter printer = new TxnPrinter(lines);
                long lastZxid = read(reading, logs, printer::print);
                if (follow) {
                    reading.close();
                    follow(new LogFollower(new LocalDisk(), source.layout(), lastZxid), printer, lines);
                }
            }
            return new Result.Silent(reading.outcome());
        }
    }

    private long read(Reading reading, List<DataFile> logs, Sink sink) throws IOException {
        long lastZxid = 0;
        try (LogChain chain = reading.chain(logs)) {
            for (Txn txn; (txn = chain.next()) != null && !filter.endsBefore(txn); ) {
                lastZxid = txn.zxid();
                TxnOp op = filter.passesHeader(txn) ? reading.decode(txn, chain) : null;
                if (op != null && filter.passes(op)) {
                    sink.accept(txn, op);
                }
            }
        }
        return lastZxid;
    }

    private void follow(LogFollower follower, TxnPrinter printer, Lines lines) throws IOException {
        try (follower) {
            while (true) {
                Txn txn = follower.next();
                if (txn == null) {
                    lines.flush();
                    Thread.sleep(POLL_MILLIS);
                } else if (filter.endsBefore(txn)) {
                    return;
                } else if (filter.passesHeader(txn)) {
                    TxnOp op = txn.decode().op();
                    if (filter.passes(op)) {
                        printer.print(txn, op);
                    }
                }
            }
        } catch (InterruptedException stoppedByTheOperator) {
            // That is how following ends.
        }
    }
}
