package io.quorate.net;

import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.socket.ChannelInputShutdownEvent;
import io.netty.channel.socket.SocketChannel;
import io.netty.handler.ssl.SslHandler;
import io.quorate.host.Link;
import io.quorate.host.LinkCause;
import io.quorate.host.LinkHandler;
import io.quorate.host.Loop;
import io.quorate.wire.MalformedException;
import io.quorate.wire.WireWriter;
import java.net.InetSocketAddress;
import java.security.cert.X509Certificate;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/** A socket as a {@link Link}: the last handler of its pipeline. */
@SuppressWarnings("FutureReturnValueIgnored") // A failed write or close ends in channelInactive.
final class NetLink extends ChannelInboundHandlerAdapter implements Link {
    private static final long HANDSHAKE_MILLIS = 10_000;
    private static final long LINGER_MILLIS = 5_000;
    private static final int MAX_HANDSHAKE_INPUT_BYTES = 4 << 20;
    private static final int MAX_WRITE_BYTES = 512 << 10;
    /** What Netty keeps for each write that the socket has not taken: a buffer, an entry, a promise and its listener. */
    private static final int QUEUED_WRITE_BYTES = 256;

    private static final int MAX_HELD_WHILE_READING_BYTES = 64 << 10;
    private static final byte[] NO_PAYLOAD = {};

    private enum State {
        SHAKING_HANDS,
        OPEN,
        /** The handler is gone; output is on its way, and input is discarded. */
        CLOSING,
        CLOSED
    }

    private final NetLoop loop;
    private final SocketChannel channel;
    private final InetSocketAddress remoteAddress;
    private final LinkHandler handler;
    private final boolean dialled;
    private final boolean peer;
    private final Buffers buffers;
    private final Input input;
    private State state = State.SHAKING_HANDS;
    private @Nullable WireWriter output;
    private Loop.@Nullable Timer deadline;
    private @Nullable LongPredicate guard;
    private long unsentBytes;
    private long arrivedBytes;
    private boolean flushQueued;
    private boolean everWrote;
    private boolean paused;
    private boolean offerQueued;
    private boolean inputEnded;

    private NetLink(
            NetLoop loop,
            SocketChannel channel,
            InetSocketAddress remote,
            LinkHandler handler,
            boolean dialled,
            boolean peer) {
        this.loop = loop;
        this.channel = channel;
        this.remoteAddress = remote;
        this.handler = handler;
        this.dialled = dialled;
        this.peer = peer;
        buffers = peer ? loop.peerBuffers : loop.clientBuffers;
        input = new Input(buffers);
    }

    /** Takes over a connected socket. Only the handler of a dialled one hears of a failed handshake. */
    static void attach(
            NetLoop loop,
            SocketChannel channel,
            InetSocketAddress remote,
            LinkOptions options,
            LinkHandler handler,
            boolean dialled) {
        NetLink link = new NetLink(loop, channel, remote, handler, dialled, options.peer());
        // Otherwise Netty would close on reading the end of input, before this turn's answers have left.
        channel.config().setAllowHalfClosure(true);
        if (options.handshake() == Handshake.NONE) {
            channel.config().setRecvByteBufAllocator(link.buffers.reads);
            channel.pipeline().addLast(link);
            link.open();
            return;
        }
        link.deadline = loop.after(
                HANDSHAKE_MILLIS, () -> link.lost(LinkCause.HANDSHAKE_UNFINISHED, "the handshake timed out"));
        options.handshake().install(channel, () -> loop.atTurnEnd(link::open));
        channel.pipeline().addLast(link);
        if (!channel.isActive()) {
            link.lost(LinkCause.HANDSHAKE_UNFINISHED, "closed during the handshake");
        }
    }

    private void open() {
        if (state == State.SHAKING_HANDS) {
            cancelDeadline();
            state = State.OPEN;
            handler.opened(this);
            offerHeld();
        }
    }

    @Override
    public WireWriter out() {
        WireWriter writer = output;
        if (writer != null && state == State.OPEN) {
            return writer;
        }
        if (state != State.OPEN) {
            return new WireWriter();
        }
        writer = buffers.take();
        output = writer;
        queueFlush();
        return writer;
    }

    @Override
    public long backlogBytes() {
        return unsentBytes + (output == null ? 0 : output.size());
    }

    @Override
    public void flush() {
        sendOutput(0, NO_PAYLOAD, 0, 0);
    }

    @Override
    public void flushWith(int at, byte[] payload, int from, int length) {
        // Once the link is closed, the offset is one in a writer that is thrown away.
        if (state == State.OPEN) {
            sendOutput(at, payload, from, length);
        }
    }

    @Override
    public void guardOutput(LongPredicate mayLeave) {
        guard = mayLeave;
    }

    @Override
    public void retryOutput() {
        queueFlush();
    }

    private void sendOutput(int at, byte[] payload, int from, int length) {
        WireWriter writer = output;
        if (writer == null) {
            return;
        }
        if (guard != null && state == State.OPEN && !guard.test(loop.readClock())) {
            writer.insertRaw(at, payload, from, length);
            return;
        }
        int total = writer.size() + length;
        if (unsentBytes > 0 && peer && state == State.OPEN && total < LARGE_OUTPUT_BYTES) {
            // The socket is full. What follows is gathered, since each queued write costs more than a small one holds.
            writer.insertRaw(at, payload, from, length);
            return;
        }
        output = null;
        for (int done = 0; done < total && state != State.CLOSED; done += MAX_WRITE_BYTES) {
            int size = Math.min(MAX_WRITE_BYTES, total - done);
            ByteBuf part = channel.alloc().directBuffer(size, size);
            fill(part, writer.array(), 0, at, done);
            fill(part, payload, from, length, done - at);
            fill(part, writer.array(), at, writer.size() - at, done - at - length);
            send(part);
        }
        buffers.giveBack(writer);
    }

    /** Adds what fits of a run of bytes, without the first {@code sent} of them. */
    private static void fill(ByteBuf part, byte[] bytes, int from, int length, int sent) {
        int skip = Math.max(0, sent);
        int count = Math.min(length - skip, part.writableBytes());
        if (count > 0) {
            part.writeBytes(bytes, from + skip, count);
        }
    }

    private void send(ByteBuf part) {
        if (peer && !everWrote) {
            loop.sockets.answered(channel);
        }
        everWrote = true;
        int length = part.readableBytes() + QUEUED_WRITE_BYTES;
        ChannelFuture sent = channel.writeAndFlush(part);
        if (!sent.isSuccess()) {
            unsentBytes += length;
            sent.addListener(result -> {
                if (!result.isSuccess()) {
                    loop.execute(() -> lost(result.cause()));
                    return;
                }
                unsentBytes -= length;
                if (unsentBytes == 0) {
                    queueFlush();
                }
            });
        }
    }

    private void queueFlush() {
        if (!flushQueued) {
            flushQueued = true;
            loop.flushAtTurnEnd(this, peer);
        }
    }

    void endTurn() {
        flushQueued = false;
        flush();
        if (state == State.CLOSING && unsentBytes == 0) {
            finishClosing();
        }
    }

    void reportDrained() {
        if (state == State.OPEN && backlogBytes() == 0) {
            handler.drained();
        }
    }

    @Override
    public void pauseInput() {
        // Reading stops only if much is held or more arrives, which spares two system calls for each short pause.
        paused = true;
    }

    @Override
    public void resumeInput() {
        if (!paused) {
            return;
        }
        paused = false;
        if (!offerQueued) {
            offerQueued = true;
            loop.atTurnEnd(this::offerHeld);
        }
    }

    @Override
    public long probeInput() {
        if (!inputEnded && state == State.OPEN) {
            if (input.size() > MAX_HELD_WHILE_READING_BYTES) {
                return -1;
            }
            channel.config().setAutoRead(true);
        }
        return arrivedBytes;
    }

    private void offerHeld() {
        offerQueued = false;
        offer(null);
        if (state == State.OPEN && !paused) {
            if (inputEnded) {
                endOfInput();
            } else {
                channel.config().setAutoRead(true);
            }
        }
    }

    private void offer(@Nullable ByteBuf more) {
        if (state != State.OPEN || paused) {
            return;
        }
        try {
            if (more == null) {
                input.offerHeld(handler);
            } else {
                input.offer(more, handler);
            }
        } catch (MalformedException e) {
            closeAndTell(LinkCause.MALFORMED, Reasons.of(e));
        }
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        ByteBuf more = (ByteBuf) message;
        arrivedBytes += more.readableBytes();
        try {
            if (!loop.running()) {
                return;
            }
            if (state == State.OPEN && !paused) {
                offer(more);
                if (paused && input.size() > MAX_HELD_WHILE_READING_BYTES) {
                    channel.config().setAutoRead(false);
                }
            } else if (state == State.OPEN) {
                input.hold(more);
                channel.config().setAutoRead(false);
            } else if (state == State.SHAKING_HANDS) {
                input.hold(more);
                if (input.size() > MAX_HANDSHAKE_INPUT_BYTES) {
                    lost(LinkCause.MALFORMED, "too much input during the handshake");
                }
            }
        } catch (Throwable t) {
            loop.halt(t);
        } finally {
            more.release();
        }
    }

    @Override
    public void userEventTriggered(ChannelHandlerContext context, Object event) {
        if (event instanceof ChannelInputShutdownEvent) {
            inputEnded = true;
            loop.atTurnEnd(this::endOfInput);
        }
    }

    /** A paused link stays open, so that {@code echo ruok | nc -N} gets an answer that takes more than a turn. */
    private void endOfInput() {
        if (state == State.SHAKING_HANDS) {
            lost(LinkCause.HANDSHAKE_UNFINISHED, "closed by the other end during the handshake");
        } else if (state == State.CLOSING) {
            queueFlush();
        } else if (!paused && !offerQueued) {
            closeAndTell(LinkCause.CLOSED, "closed by the other end");
        }
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        // A write can raise this, and the handler is never called back during its own call.
        loop.atTurnEnd(() -> lost(cause));
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        // At the end of the turn, so that a handshake that has just finished still hands over what it received.
        loop.atTurnEnd(() -> lost(LinkCause.CLOSED, "closed by the other end"));
    }

    private void closeAndTell(LinkCause cause, String reason) {
        if (state == State.OPEN) {
            close();
            handler.closed(cause, reason);
        }
    }

    private void lost(Throwable failure) {
        lost(Reasons.causeOf(failure), Reasons.of(failure));
    }

    private void lost(LinkCause cause, String reason) {
        State before = state;
        if (before == State.CLOSED) {
            return;
        }
        state = State.CLOSED;
        cancelDeadline();
        input.clear();
        channel.close();
        if (before == State.OPEN || (before == State.SHAKING_HANDS && dialled)) {
            handler.closed(cause, reason);
        } else if (before == State.SHAKING_HANDS) {
            loop.refusals.note(remoteAddress, reason);
        }
    }

    @Override
    public void close() {
        if (state == State.OPEN) {
            state = State.CLOSING;
            deadline = loop.after(LINGER_MILLIS, () -> lost(LinkCause.CLOSED, "closed"));
            queueFlush();
        }
    }

    @Override
    public void abort() {
        if (state == State.OPEN) {
            state = State.CLOSING;
            output = null;
            // Ahead of any TLS handler, which would wait for its farewell to be read.
            channel.pipeline().firstContext().close();
        }
    }

    /** Closing a socket that has unread input resets it, which can destroy output that the other end has not read. */
    private void finishClosing() {
        if (inputEnded || !everWrote || channel.pipeline().get(SslHandler.class) != null) {
            lost(LinkCause.CLOSED, "closed");
        } else if (!channel.isOutputShutdown()) {
            input.clear();
            channel.config().setAutoRead(true);
            channel.shutdownOutput();
        }
    }

    private void cancelDeadline() {
        if (deadline != null) {
            deadline.cancel();
            deadline = null;
        }
    }

    @Override
    public InetSocketAddress remoteAddress() {
        return remoteAddress;
    }

    @Override
    public @Nullable X509Certificate peerCertificate() {
        return TlsHandshake.peerCertificate(channel);
    }
}
