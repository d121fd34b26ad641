package io.quorate.net;

import io.netty.buffer.ByteBuf;
import io.quorate.host.LinkHandler;
import io.quorate.wire.WireWriter;
import org.jspecify.annotations.Nullable;

/** A link's unconsumed input. Each byte is copied a bounded number of times, however its frame is split. */
final class Input {
    /** A remainder up to this size is cheaper to copy to the next read than to append that read to. */
    private static final int SMALL_BYTES = 2048;

    private final Buffers buffers;
    private @Nullable WireWriter held;
    private int from;

    Input(Buffers buffers) {
        this.buffers = buffers;
    }

    int size() {
        return held == null ? 0 : held.size() - from;
    }

    /** Keeps input that cannot be offered yet. */
    void hold(ByteBuf more) {
        WireWriter all = held;
        if (all == null) {
            all = new WireWriter(more.readableBytes());
            held = all;
        } else if (from >= size()) {
            int size = size();
            System.arraycopy(all.array(), from, all.array(), 0, size);
            all.truncate(size);
            from = 0;
        }
        append(all, more);
    }

    void offer(ByteBuf more, LinkHandler handler) {
        if (size() > SMALL_BYTES) {
            hold(more);
            offerHeld(handler);
            return;
        }
        WireWriter all = buffers.scratch;
        all.truncate(0);
        if (held != null) {
            all.writeRaw(held.array(), from, size());
            clear();
        }
        append(all, more);
        int consumed = handler.received(all.array(), 0, all.size());
        int rest = all.size() - consumed;
        if (rest > 0) {
            held = (rest > SMALL_BYTES ? buffers.take() : new WireWriter(rest)).writeRaw(all.array(), consumed, rest);
        }
    }

    void offerHeld(LinkHandler handler) {
        WireWriter all = held;
        if (all == null) {
            return;
        }
        from = handler.received(all.array(), from, all.size());
        int rest = size();
        if (rest <= SMALL_BYTES && from > 0) {
            WireWriter small = rest == 0 ? null : new WireWriter(rest).writeRaw(all.array(), from, rest);
            clear();
            held = small;
        }
    }

    /** Not to be called while the handler is reading. */
    void clear() {
        if (held != null && held.array().length > SMALL_BYTES) {
            buffers.giveBack(held);
        }
        held = null;
        from = 0;
    }

    private static void append(WireWriter target, ByteBuf source) {
        int length = source.readableBytes();
        int at = target.reserve(length);
        source.getBytes(source.readerIndex(), target.array(), at, length);
    }
}
