package io.quorate.cli.backup.follow;

import io.quorate.cli.output.CliException;
import io.quorate.cli.store.About;
import io.quorate.cli.store.catalog.Base;
import io.quorate.cli.store.catalog.Catalog;
import io.quorate.cli.store.catalog.History;
import io.quorate.cli.store.catalog.Segment;
import io.quorate.cli.store.catalog.Shelf;
import io.quorate.storage.history.BreakException;
import io.quorate.storage.history.Cursor;
import io.quorate.txn.Txn;
import io.quorate.wire.Zxid;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Moves transactions from a node to the store, one segment at a time. It reads no more while a segment is not stored, so a
 * stalled store leaves the backlog in the nodes' logs. What it has shipped is known from the store's names alone.
 */
final class Shipper implements Closeable {
    /** With the time that a put takes, this is how far the store is behind. */
    private static final long WINDOW_MILLIS = 400;

    private static final long WINDOW_OVERRUN_MILLIS = 200;
    private static final int MAX_SEGMENT_BYTES = 16 << 20;

    /**
     * How far the store has come.
     *
     * @param base the newest that this part knows of
     * @param needsBase whether that base does not lead here, or needs another key than new objects do
     * @param completeTick all that was committed before this is stored; {@link Long#MIN_VALUE} if that never was so
     * @param logBytes shipped by this process
     */
    record Lead(Base base, boolean needsBase, Cursor cursor, long completeTick, long logBytes) {
        History history() {
            return base.history();
        }
    }

    /** One unbroken reading of one node. Each is another object. */
    static final class Link {
        final Upstream node;
        final Upstream.Feed feed;

        /** As {@link Lead#completeTick}, but on this link's word alone. */
        volatile long completeTick = Long.MIN_VALUE;

        Link(Upstream node, Upstream.Feed feed) {
            this.node = node;
            this.feed = feed;
        }
    }

    private final Shipping shipping;
    private final Clock clock;
    private final Merger merger;
    private final Batch batch = new Batch();
    private final Map<String, BreakException> breaks = new HashMap<>();
    private volatile @Nullable Lead lead;
    private volatile @Nullable Link link;
    private volatile About about = new About(null, null, null);
    private int nextNumber;
    private long lastCutTick;
    private @Nullable Long waitingSince;
    private String lastToFail = "";

    /** Whether the store may have a later history than this one, from a put that seemed to fail or from an earlier writer. */
    private volatile boolean inDoubt;

    Shipper(Shipping shipping, Merger merger, Catalog catalog) throws IOException {
        this.shipping = shipping;
        this.merger = merger;
        clock = shipping.clock();
        lastCutTick = clock.tick() - WINDOW_MILLIS;
        resume(catalog);
    }

    /** Readers take the latest history for the present, so that is the one to continue. */
    private synchronized void resume(Catalog catalog) throws IOException {
        nextNumber = Math.max(nextNumber, catalog.nextNumber());
        Shelf shelf = catalog.newest();
        if (shelf == null || !isAhead(shelf)) {
            return;
        }
        close();
        breaks.clear();
        waitingSince = null;
        about = About.read(shipping.store(), shelf.history());
        long end = shelf.end();
        int fingerprint = shelf.segments().stream()
                .filter(segment -> segment.last() == end)
                .mapToInt(Segment::fingerprint)
                .findAny()
                .orElse(Cursor.UNKNOWN);
        boolean needsBase =
                shelf.baseFor(end) == null || !shipping.packing().recipients().equals(about.recipients());
        if (shelf.baseFor(end) == null) {
            shipping.news()
                    .accept(shipping.store().name() + " has lost objects, and restores only "
                            + String.join(", ", shelf.runs()) + ". Later points need a new base, which is taken next.");
        }
        moveTo(shelf.lastBase(), needsBase, new Cursor(end, fingerprint, false));
    }

    private void moveTo(Base base, boolean needsBase, Cursor cursor) {
        Lead old = lead;
        lead = new Lead(
                base,
                needsBase,
                cursor,
                old == null ? Long.MIN_VALUE : old.completeTick,
                old == null ? 0 : old.logBytes);
    }

    private boolean isAhead(Shelf shelf) {
        Lead current = lead;
        return current == null || shelf.history().compareTo(current.history()) > 0;
    }

    /** Hears what the store was seen to hold. From any thread. */
    void noteListing(Catalog catalog) {
        Shelf shelf = catalog.newest();
        if (shelf != null && isAhead(shelf)) {
            inDoubt = true;
        }
    }

    /** Null until the store has a base. From any thread. */
    @Nullable
    Lead lead() {
        return lead;
    }

    /** From any thread. */
    @Nullable
    Link link() {
        return link;
    }

    /** Ships one window's transactions, or takes one step towards that. After a failure it may be called again. */
    void step() throws IOException, InterruptedException {
        if (inDoubt && batch.bytes() == 0) {
            resume(Catalog.of(shipping.store().list()));
            inDoubt = false;
        }
        Link current = link;
        Lead from = lead;
        if (batch.bytes() == 0 && (current == null || from == null)) {
            connect();
            return;
        }
        if (current != null && batch.bytes() == 0) {
            collect(current);
        }
        store(Objects.requireNonNull(from), current);
    }

    private void collect(Link current) throws IOException, InterruptedException {
        long due = Math.max(lastCutTick + WINDOW_MILLIS, clock.tick());
        try {
            while (batch.bytes() < MAX_SEGMENT_BYTES
                    && current.feed.completeTick() < due
                    && clock.tick() < due + WINDOW_OVERRUN_MILLIS) {
                Txn txn = current.feed.next();
                if (txn != null) {
                    batch.add(txn);
                }
            }
        } catch (BreakException e) {
            noteProgress(current);
            breaks.put(current.node.standing().name(), e);
            close();
            return;
        } catch (IOException e) {
            lastToFail = current.node.standing().name();
            noteProgress(current);
            close();
            throw e;
        } finally {
            lastCutTick = clock.tick();
        }
        noteProgress(current);
    }

    /** What was found about other nodes held for an earlier place in the history. */
    private void noteProgress(Link current) {
        if (batch.bytes() > 0 || current.feed.completeTick() != Long.MIN_VALUE) {
            breaks.clear();
            waitingSince = null;
        }
    }

    private void store(Lead from, @Nullable Link current) throws IOException {
        Cursor cursor = from.cursor;
        Segment segment =
                batch.segment(from.history(), cursor.zxid(), shipping.packing().suffix());
        if (segment != null) {
            byte[] records = batch.records();
            shipping.store().put(segment.key(), shipping.packing().pack(Batch.log(segment.after(), records)));
            merger.add(segment, records);
            cursor = new Cursor(segment.last(), segment.fingerprint(), false);
        }
        long complete = current == null ? Long.MIN_VALUE : current.feed.completeTick();
        lead = new Lead(
                from.base,
                from.needsBase,
                cursor,
                Math.max(from.completeTick, complete),
                from.logBytes + batch.bytes());
        batch.clear();
        if (current != null && complete != Long.MIN_VALUE) {
            current.completeTick = complete;
            String cluster = current.node.standing().cluster();
            if (cluster != null && !cluster.equals(about.cluster())) {
                amend(from.history(), new About(cluster, about.settings(), about.recipients()));
            }
        }
    }

    /** Notes what a newer base was taken with. A store that has lost objects is told even what it knew. From any thread. */
    synchronized void noteBase(Shipping.Packed packed, boolean afterLoss) throws IOException {
        Lead current = lead;
        if (current != null && current.history().equals(packed.base().history())) {
            if (afterLoss) {
                about.write(shipping.store(), current.history());
            }
            amend(
                    current.history(),
                    new About(
                            about.cluster(),
                            packed.settings(),
                            shipping.packing().recipients()));
        }
    }

    private synchronized void amend(History history, About newer) throws IOException {
        if (!newer.equals(about)) {
            newer.write(shipping.store(), history);
            about = newer;
        }
    }

    private void connect() throws IOException, InterruptedException {
        List<Upstream> nodes = new ArrayList<>(shipping.nodes().serving());
        nodes.sort(Comparator.comparing(node -> node.standing().name().equals(lastToFail)));
        Lead from = lead;
        if (from == null) {
            begin(nodes.get(0), History.Origin.START, "");
            return;
        }
        long now = clock.tick();
        Succession.Move move = Succession.next(
                about.cluster(),
                from.cursor.zxid(),
                nodes.stream().map(Upstream::standing).toList(),
                breaks,
                waitingSince == null ? 0 : now - waitingSince);
        if (move instanceof Succession.Follow follow) {
            Upstream node = nodes.get(follow.node());
            open(node, new Cursor(from.cursor.zxid(), from.cursor.fingerprint(), follow.mustMatch()));
        } else if (move instanceof Succession.Begin begin) {
            begin(nodes.get(begin.node()), begin.origin(), begin.why());
        } else if (move instanceof Succession.Wait wait) {
            waitingSince = waitingSince == null ? Long.valueOf(now) : waitingSince;
            throw new IOException("no node goes on from " + Zxid.hex(from.cursor.zxid()) + " (" + wait.why() + ")");
        } else if (move instanceof Succession.Refuse refuse) {
            throw CliException.refused(shipping.store().name() + " is not for this cluster: " + refuse.why())
                    .advise("Give each cluster a DEST of its own.");
        }
    }

    private void open(Upstream node, Cursor cursor) throws IOException, InterruptedException {
        try {
            link = new Link(node, node.feed(cursor));
        } catch (IOException | CliException e) {
            lastToFail = node.standing().name();
            throw e;
        }
    }

    /** A history counts only once it has a base, so an attempt that fails leaves nothing that matters. */
    private void begin(Upstream node, History.Origin origin, String why) throws IOException, InterruptedException {
        History history = new History(nextNumber, origin, shipping.random().nextInt());
        // This comes first, so that a store which is down costs the node no snapshots.
        new About(node.standing().cluster(), null, null).write(shipping.store(), history);
        nextNumber++;
        try (Shipping.Packed packed = shipping.takeBase(node, history)) {
            About first = new About(
                    node.standing().cluster(),
                    packed.settings(),
                    shipping.packing().recipients());
            first.write(shipping.store(), history);
            inDoubt = true;
            shipping.store().put(packed.base().key(), packed.file());
            inDoubt = false;
            adopt(packed.base(), first, why);
        } catch (IOException | CliException e) {
            lastToFail = node.standing().name();
            throw e;
        }
    }

    private synchronized void adopt(Base base, About first, String why) {
        Lead old = lead;
        about = first;
        breaks.clear();
        waitingSince = null;
        lastToFail = "";
        moveTo(base, false, Cursor.atSnapshot(base.zxid()));
        String begins = base.history().folder() + " begins with a base at " + Zxid.hex(base.zxid());
        if (old == null) {
            shipping.news().accept(begins + ".");
        } else if (base.history().origin() == History.Origin.GAP) {
            shipping.news()
                    .accept("There is a gap after " + Zxid.hex(old.cursor.zxid()) + " (" + why + "). " + begins + ".");
        } else {
            shipping.news()
                    .accept("The cluster was restored (" + why + "). Its old history ends at "
                            + Zxid.hex(old.cursor.zxid()) + ", and " + begins + ".");
        }
    }

    /** Lets go of the node. The next step finds one again. */
    @Override
    public void close() throws IOException {
        Link open = link;
        link = null;
        if (open != null) {
            open.feed.close();
        }
    }
}
