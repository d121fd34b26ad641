package io.quorate.cli.inspect.source;

import io.quorate.cli.output.CliException;
import io.quorate.cli.store.Heartbeat;
import io.quorate.cli.store.ObjectStore;
import io.quorate.cli.store.StoreReader;
import io.quorate.cli.store.catalog.Base;
import io.quorate.cli.store.catalog.Catalog;
import io.quorate.cli.store.catalog.History;
import io.quorate.cli.store.catalog.Locator;
import io.quorate.cli.store.catalog.Segment;
import io.quorate.cli.store.catalog.Shelf;
import io.quorate.storage.disk.FileProblem;
import io.quorate.storage.history.StopPoint;
import io.quorate.txn.Txn;
import io.quorate.wire.Zxid;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One command's view of a store that {@code backup --follow} writes, and may be writing now. */
public final class StoreSource implements Closeable {
    private final ObjectStore store;
    private final Reading reading;
    private final StoreReader reader;
    private final @Nullable Heartbeat heartbeat;
    private final Catalog catalog;
    private final List<Shelf> shelves;

    /** @param only the one history to read, if the operator named its folder */
    StoreSource(ObjectStore store, @Nullable History only, @Nullable Path identityFile, Reading reading)
            throws IOException {
        this.store = store;
        this.reading = reading;
        reader = new StoreReader(store, identityFile, reading.scratch(), reading.progress());
        reading.progress().label("fetching");
        // It is read first, so that the listing must hold all that it promises.
        heartbeat = Heartbeat.read(store);
        catalog = Catalog.of(store.list());
        shelves = catalog.shelves().stream()
                .filter(shelf -> only == null || shelf.history().equals(only))
                .toList();
        if (shelves.isEmpty()) {
            boolean hadBase = only == null && heartbeat != null && heartbeat.history() != null;
            throw CliException.failed(store.name() + (only == null ? "" : "/" + only.folder()) + " holds no backup"
                    + (hadBase ? ": it has lost every base, the objects named snapshot-*" : ""));
        }
    }

    /** Leaves out what is wholly before {@code from}. */
    Source since(StopPoint from) throws IOException {
        List<Shelf> read = shelves.size() == 1 ? shelves : catalog.sinceRestore();
        for (Shelf earlier : shelves.subList(0, shelves.size() - read.size())) {
            reading.warn("the cluster was restored since " + store.name() + "/"
                    + earlier.history().folder() + ", which is left out. Give that name to read it");
        }
        while (read.size() > 1
                && !read.get(0).touches(from, read.get(1).firstBase().zxid())
                && !read.get(1).touches(from, read.get(1).firstBase().zxid() + 1)) {
            read = read.subList(1, read.size());
        }
        Shelf before = null;
        for (Shelf shelf : read) {
            if (before != null) {
                reading.reportLoss(loss(
                        before,
                        before.end(),
                        false,
                        "the store has a gap from " + Zxid.hex(before.end()) + " to "
                                + Zxid.hex(shelf.firstBase().zxid())));
            }
            fetch(before == null ? shelf.since(from) : shelf);
            before = shelf;
        }
        checkEnd();
        return fetchClients();
    }

    private void fetch(Shelf shelf) throws IOException {
        reader.fetch(
                shelf,
                (base, why) -> reading.reportLoss(new FileProblem(
                        FileProblem.Kind.BAD_SNAPSHOT, Path.of(base.key()), 0, base.zxid(), false, why)));
        for (Shelf.Hole hole : shelf.holes()) {
            reading.reportLoss(loss(shelf, hole.after(), true, store.name() + " has lost " + hole.describe()));
        }
    }

    /** The zxids of the latest history's bases, oldest first. */
    public List<Long> bases() {
        return latest().bases().stream().map(Base::zxid).toList();
    }

    /** Passes on that history's transactions above {@code after}, and fetches no base. False if they break off. */
    public boolean readLog(long after, Consumer<Txn> sink) throws IOException {
        long reached = after;
        for (Segment segment : latest().path(after, Long.MAX_VALUE)) {
            if (segment.after() > reached || !reader.readIfSound(segment, reached, sink, reading::warn)) {
                return false;
            }
            reached = segment.last();
        }
        return reached == latest().end();
    }

    private Shelf latest() {
        return shelves.get(shelves.size() - 1);
    }

    /** Warns if the store once had more than it has now. */
    public void checkEnd() {
        String loss = lostEnd();
        if (loss != null) {
            reading.reportLoss(loss(latest(), latest().end(), true, loss));
        }
    }

    private static FileProblem loss(Shelf shelf, long after, boolean fatal, String detail) {
        return new FileProblem(FileProblem.Kind.LOG_GAP, Path.of(shelf.history().folder()), 0, after, fatal, detail);
    }

    Opened at(StopPoint point) throws IOException {
        Locator.Spot spot = new Locator(shelves).find(point, reader::read);
        boolean isEnd =
                spot.shelf().equals(latest()) && spot.zxid() == spot.shelf().end();
        if (isEnd && (point.isTime() || point.equals(StopPoint.END))) {
            judgeEnd(point, spot);
        }
        reader.fetch(spot, reading::warn);
        return new Opened(source(), StopPoint.zxid(spot.zxid()), catalog.highestEpoch(), null);
    }

    /** The end of the store stands for a later time only as far as its writer saw that nothing else happened. */
    private void judgeEnd(StopPoint point, Locator.Spot end) {
        String loss = lostEnd();
        if (loss != null) {
            throw CliException.failed(loss).advise("To take what is there, add --at " + Zxid.hex(end.zxid()));
        }
        long complete = heartbeat != null && end.shelf().history().folder().equals(heartbeat.history())
                ? heartbeat.completeMillis()
                : 0;
        if (point.isTime() && point.value() > complete) {
            reading.warn("the store ends at " + Zxid.hex(end.zxid()) + ", and may lack what was written "
                    + (complete == 0 ? "later" : "after " + Instant.ofEpochMilli(complete)));
        }
    }

    private @Nullable String lostEnd() {
        Shelf last = latest();
        return heartbeat != null && last.equals(catalog.newest()) && heartbeat.isBeyond(last.history(), last.end())
                ? store.name() + " has lost objects: it reached " + Zxid.hex(heartbeat.zxid()) + ", and now ends at "
                        + Zxid.hex(last.end())
                : null;
    }

    /** Adds the sessions' addresses to what has been fetched. */
    public Source fetchClients() throws IOException {
        reader.fetchClients(catalog.clients(), reading::warn);
        return source();
    }

    private Source source() {
        return new Source(Path.of(store.name()), reader.layout(), null, null);
    }

    @Override
    public void close() {
        store.close();
    }
}
