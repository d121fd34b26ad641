package io.quorate.cli.bench;

import io.netty.buffer.ByteBuf;
import io.quorate.wire.BigEndian;
import io.quorate.wire.MalformedException;
import io.quorate.wire.WireReader;
import io.quorate.wire.WireWriter;

/** Cuts what a server sends into frames, with no buffer object for each, and without copying what nobody will read. */
final class Frames {
    /** A frame that is cut short keeps at least this much. */
    static final int HEAD_BYTES = 1024;

    private static final int MAX_FRAME_BYTES = 1 << 30;
    private static final int STEP_BYTES = 16 << 10;

    /** Takes frames once their last byte has arrived. */
    interface Receiver {
        void frame(WireReader frame);

        boolean needsWholeFrames();
    }

    private final WireWriter pending = new WireWriter();
    private int bytesToSkip;

    void feed(ByteBuf input, Receiver receiver) {
        while (input.isReadable()) {
            if (bytesToSkip > 0) {
                int skipped = Math.min(bytesToSkip, input.readableBytes());
                input.skipBytes(skipped);
                bytesToSkip -= skipped;
            } else {
                int length = Math.min(STEP_BYTES, input.readableBytes());
                int tail = pending.reserve(length);
                input.readBytes(pending.array(), tail, length);
            }
            if (bytesToSkip == 0) {
                deliver(receiver);
            }
        }
    }

    private void deliver(Receiver receiver) {
        byte[] bytes = pending.array();
        int end = pending.size();
        int at = 0;
        while (end - at >= Integer.BYTES) {
            int size = BigEndian.getInt(bytes, at);
            if (size < 0 || size > MAX_FRAME_BYTES) {
                throw new MalformedException("a frame of " + size + " bytes");
            }
            int body = at + Integer.BYTES;
            if (size > end - body) {
                if (end - body >= HEAD_BYTES && !receiver.needsWholeFrames()) {
                    BigEndian.setInt(bytes, at, end - body);
                    bytesToSkip = size - (end - body);
                }
                break;
            }
            at = body + size;
            receiver.frame(new WireReader(bytes, body, at));
        }
        if (at > 0) {
            System.arraycopy(bytes, at, bytes, 0, end - at);
            pending.truncate(end - at);
        }
    }
}
