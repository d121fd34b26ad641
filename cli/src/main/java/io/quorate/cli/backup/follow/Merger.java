package io.quorate.cli.backup.follow;

import io.quorate.cli.store.catalog.ClientNotes;
import io.quorate.cli.store.catalog.Segment;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Replaces runs of small objects by one, so that a quiet cluster does not leave 200,000 a day. It works from the plain content
 * that it was handed, since a writer has no key to read with. Whatever it fails to merge merely stays small.
 */
final class Merger {
    private static final int MAX_RUN_BYTES = 8 << 20;
    private static final int MAX_WAITING = 4;

    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    private record Merge(String key, byte[] content, List<String> parts) {}

    private record Obsolete(long sinceTick, Deque<String> keys) {}

    /** Objects that came one after another. */
    private final class Run {
        final List<String> keys = new ArrayList<>();
        final ByteArrayOutputStream content = new ByteArrayOutputStream();
        final long sinceTick = shipping.clock().tick();

        void add(String key, byte[] more) {
            keys.add(key);
            content.writeBytes(more);
        }

        boolean isFullWith(int bytes) {
            return content.size() + bytes > MAX_RUN_BYTES
                    || shipping.clock().tick() - sinceTick
                            >= shipping.retention().mergeIntervalMillis();
        }
    }

    private final Shipping shipping;
    private final Deque<Merge> waiting = new ArrayDeque<>();
    private final Deque<Obsolete> obsolete = new ArrayDeque<>();
    private Run segments;
    private Run clients;
    private @Nullable Segment span;

    Merger(Shipping shipping) {
        this.shipping = shipping;
        segments = new Run();
        clients = new Run();
    }

    /** Hears of a segment that has been stored. From any thread. */
    synchronized void add(Segment segment, byte[] records) {
        Segment before = span;
        if (before != null
                && (!before.history().equals(segment.history())
                        || before.last() != segment.after()
                        || segments.isFullWith(records.length))) {
            queue(before.key(), Batch.log(before.after(), segments.content.toByteArray()), segments);
            before = null;
        }
        if (before == null) {
            segments = new Run();
        }
        span = null;
        if (records.length <= MAX_RUN_BYTES / 2) {
            segments.add(segment.key(), records);
            span = before == null ? segment : before.and(segment);
        }
    }

    /** The same for lines of session journals. */
    synchronized void add(ClientNotes notes, byte[] lines) {
        clients.add(notes.key(), lines);
        if (clients.isFullWith(0)) {
            ClientNotes merged =
                    new ClientNotes(notes.millis(), shipping.random().nextInt(), notes.suffix());
            queue(merged.key(), clients.content.toByteArray(), clients);
            clients = new Run();
        }
    }

    private void queue(String key, byte[] content, Run run) {
        if (run.keys.size() > 1 && waiting.size() < MAX_WAITING) {
            waiting.add(new Merge(key, content, run.keys));
        }
    }

    private synchronized @Nullable Merge peek() {
        return waiting.peek();
    }

    private synchronized void done() {
        waiting.remove();
    }

    /** The parts outlive the merge for a while, since a reader may have listed them just before. */
    void step() throws IOException {
        for (Merge merge; (merge = peek()) != null; done()) {
            shipping.store().put(merge.key, shipping.packing().pack(merge.content));
            obsolete.add(new Obsolete(shipping.clock().tick(), new ArrayDeque<>(merge.parts)));
        }
        while (!obsolete.isEmpty()
                && shipping.clock().tick() - obsolete.element().sinceTick
                        >= shipping.retention().mergeIntervalMillis()) {
            for (Deque<String> keys = obsolete.element().keys; !keys.isEmpty(); keys.remove()) {
                shipping.store().delete(keys.element());
            }
            obsolete.remove();
        }
    }
}
