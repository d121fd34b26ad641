package io.quorate.cli.backup.follow;

import io.quorate.cli.store.catalog.Base;
import io.quorate.cli.store.catalog.Catalog;
import io.quorate.cli.store.catalog.Shelf;
import io.quorate.wire.Zxid;
import java.io.Closeable;
import java.io.IOException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Adds bases to the history that is being shipped, and removes what has expired, without holding up the transactions. */
final class Keeper implements Closeable {
    /** A base that is not yet known to be of the history that is being shipped. */
    private record Candidate(Shipping.Packed packed, Shipper.Link link, long takenTick, long logBytes) {}

    private final Shipping shipping;
    private final Shipper shipper;
    private volatile @Nullable Base newest;
    private long baseBytes;
    private long logBytesAtBase;
    private @Nullable Candidate candidate;
    private final long startTick;
    private long nextListingTick;

    /** Whether the last listing had no base that leads to what has been shipped. */
    private boolean cutOff;

    Keeper(Shipping shipping, Shipper shipper) {
        this.shipping = shipping;
        this.shipper = shipper;
        startTick = shipping.clock().tick();
        nextListingTick = startTick;
    }

    /** The newest base of the history that is being shipped. From any thread. */
    Base newestBase(Shipper.Lead lead) {
        Base own = newest;
        return own != null && own.history().equals(lead.history()) ? own : lead.base();
    }

    /** Removal comes first, so that a store which is full can make room for the base. */
    void step() throws IOException, InterruptedException {
        Shipper.Link link = shipper.link();
        Shipper.Lead lead = shipper.lead();
        if (lead == null) {
            return;
        }
        long now = shipping.clock().tick();
        if (now >= nextListingTick) {
            Catalog catalog = Catalog.of(shipping.store().list());
            shipper.noteListing(catalog);
            noteLosses(catalog, lead);
            for (String key :
                    shipping.retention().expired(catalog, shipping.clock().wallMillis())) {
                shipping.store().delete(key);
            }
            // It looks more often at first, while the last writer's puts may still arrive.
            nextListingTick = now
                    + Math.min(
                            Math.max(Lease.SILENCE_MILLIS, now - startTick),
                            shipping.retention().baseIntervalMillis() / 4);
        }
        if (candidate != null) {
            publish(candidate);
        } else if (link != null && link.completeTick != Long.MIN_VALUE && isDue(lead)) {
            Shipping.Packed packed = shipping.takeBase(link.node, lead.history());
            candidate = new Candidate(packed, link, shipping.clock().tick(), lead.logBytes());
        }
    }

    /** The lead is older than the listing, so all that it names was stored by then. */
    private void noteLosses(Catalog catalog, Shipper.Lead lead) {
        Shelf shelf = catalog.newest();
        int order = shelf == null ? -1 : shelf.history().compareTo(lead.history());
        long shipped = lead.cursor().zxid();
        boolean lost = shelf == null || order < 0 || (order == 0 && shelf.baseFor(shipped) == null);
        if (lost && !needsBase(lead)) {
            shipping.news()
                    .accept(shipping.store().name() + " has lost objects, and no longer restores " + Zxid.hex(shipped)
                            + ". Later points need a new base, which is taken next.");
        }
        cutOff = lost;
    }

    boolean needsBase(Shipper.Lead lead) {
        return cutOff || (lead.needsBase() && newestBase(lead).equals(lead.base()));
    }

    private boolean isDue(Shipper.Lead lead) {
        Base base = newestBase(lead);
        return needsBase(lead)
                || shipping.retention()
                        .baseDue(
                                base,
                                baseBytes,
                                lead.cursor().zxid(),
                                lead.logBytes() - logBytesAtBase,
                                shipping.clock().wallMillis());
    }

    /**
     * The node may have been restarted on other files just before it gave the base. It was not if the link that was open before
     * has spoken since. Waiting for that also means that the segments reach the base.
     */
    private void publish(Candidate waiting) throws IOException {
        boolean vouched = waiting.link.completeTick > waiting.takenTick;
        Shipper.Lead lead = Objects.requireNonNull(shipper.lead());
        Base base = waiting.packed.base();
        if (vouched && lead.history().equals(base.history()) && lead.cursor().zxid() >= base.zxid()) {
            shipping.store().put(base.key(), waiting.packed.file());
            shipper.noteBase(waiting.packed, cutOff);
            if (cutOff) {
                // This base may have been taken before the loss, so the next step looks again.
                nextListingTick = shipping.clock().tick();
                cutOff = false;
            }
            newest = base;
            baseBytes = waiting.packed.bytes();
            logBytesAtBase = waiting.logBytes;
            close();
        } else if (!waiting.link.equals(shipper.link())) {
            close();
        }
    }

    @Override
    public void close() throws IOException {
        Candidate waiting = candidate;
        candidate = null;
        if (waiting != null) {
            waiting.packed.close();
        }
    }
}
