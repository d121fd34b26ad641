package io.quorate.cli.bench;

import io.netty.buffer.ByteBuf;
import io.quorate.wire.BigEndian;
import io.quorate.wire.MalformedException;
import io.quorate.wire.WireReader;
import io.quorate.wire.WireWriter;
import java.util.function.Consumer;

/** Cuts what a server sends into frames, with one copy for a whole read and no buffer object for each frame. */
final class Frames {
    private static final int MAX_FRAME_BYTES = 1 << 30;

    private final WireWriter pending = new WireWriter();

    void feed(ByteBuf input, Consumer<WireReader> frames) {
        int length = input.readableBytes();
        int tail = pending.reserve(length);
        byte[] bytes = pending.array();
        input.readBytes(bytes, tail, length);
        int end = pending.size();
        int at = 0;
        while (end - at >= Integer.BYTES) {
            int size = BigEndian.getInt(bytes, at);
            if (size < 0 || size > MAX_FRAME_BYTES) {
                throw new MalformedException("a frame of " + size + " bytes");
            }
            int body = at + Integer.BYTES;
            if (size > end - body) {
                break;
            }
            at = body + size;
            frames.accept(new WireReader(bytes, body, at));
        }
        if (at > 0) {
            System.arraycopy(bytes, at, bytes, 0, end - at);
            pending.truncate(end - at);
        }
    }
}
