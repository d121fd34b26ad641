package io.quorate.net;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelDuplexHandler;
import io.netty.channel.ChannelHandlerContext;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import javax.security.sasl.SaslException;
import org.jspecify.annotations.Nullable;

/** What both ends of a SASL exchange between members share: its packets, and the way to and from a worker thread. */
@SuppressWarnings("FutureReturnValueIgnored") // A failed write ends in channelInactive.
abstract class SaslHandler extends ChannelDuplexHandler {
    static final long MAGIC = 0x5f2435013501edccL;
    static final int GO_ON = 0;
    static final int SUCCESS = 1;
    static final int FAILURE = -1;

    /** An election hello is a version, an id and the length of the address that follows. */
    static final int HELLO_HEAD_BYTES = 20;

    private static final int PACKET_HEAD_BYTES = 16;
    private static final int MAX_INPUT_BYTES = 1 << 20;

    /** A step of the mechanism, which gives the token to send. */
    interface Step {
        byte @Nullable [] run() throws SaslException;
    }

    final ByteBuf input = Unpooled.buffer();

    private final OffLoop offLoop;
    private boolean busy;
    private boolean over;

    SaslHandler(Executor workers) {
        offLoop = new OffLoop(workers);
    }

    /** Consumes what it can of {@link #input}. Not called while a step runs. */
    abstract void proceed(ChannelHandlerContext context);

    abstract void onPacket(ChannelHandlerContext context, int status, byte[] token);

    @Override
    public void handlerAdded(ChannelHandlerContext context) {
        context.pipeline().addBefore(context.name(), null, offLoop);
    }

    @Override
    public void handlerRemoved(ChannelHandlerContext context) {
        over = true;
        input.release();
    }

    @Override
    public final void channelRead(ChannelHandlerContext context, Object message) {
        ByteBuf more = (ByteBuf) message;
        if (input.writerIndex() + more.readableBytes() > MAX_INPUT_BYTES) {
            fail(context, "too much input");
        } else {
            input.writeBytes(more);
        }
        more.release();
        if (!busy && !over) {
            proceed(context);
        }
    }

    final void readPacket(ChannelHandlerContext context) {
        if (input.readableBytes() < PACKET_HEAD_BYTES) {
            return;
        }
        int at = input.readerIndex();
        int length = Math.max(0, input.getInt(at + 12));
        if (input.getLong(at) != MAGIC) {
            fail(context, "the other end does not speak it; check quorum.auth.enableSasl there");
        } else if (input.readableBytes() - PACKET_HEAD_BYTES >= length) {
            byte[] token = new byte[length];
            input.skipBytes(PACKET_HEAD_BYTES).readBytes(token);
            onPacket(context, input.getInt(at + 8), token);
        }
    }

    final void send(ChannelHandlerContext context, int status, byte @Nullable [] token) {
        ByteBuf packet = context.alloc().buffer().writeLong(MAGIC).writeInt(status);
        context.writeAndFlush(
                token == null
                        ? packet.writeInt(-1)
                        : packet.writeInt(token.length).writeBytes(token));
    }

    /** Runs {@code step} on a worker, and then {@code next} on the loop. */
    final void compute(ChannelHandlerContext context, Step step, Consumer<byte @Nullable []> next) {
        busy = true;
        offLoop.execute(() -> {
            Runnable outcome = outcome(context, step, next);
            context.executor().execute(() -> {
                busy = false;
                if (!over) {
                    outcome.run();
                }
                if (!busy && !over) {
                    proceed(context);
                }
            });
        });
    }

    private Runnable outcome(ChannelHandlerContext context, Step step, Consumer<byte @Nullable []> next) {
        try {
            byte[] token = step.run();
            return () -> next.accept(token);
        } catch (SaslException e) {
            return () -> fail(context, String.valueOf(e.getMessage()));
        }
    }

    /** Leaves the pipeline, and passes on {@code first} and the input that follows the exchange. */
    final void finish(ChannelHandlerContext context, byte[] first) {
        ByteBuf rest = context.alloc().buffer().writeBytes(first).writeBytes(input);
        context.pipeline().remove(this);
        context.fireChannelRead(rest);
    }

    void fail(ChannelHandlerContext context, String reason) {
        if (!over) {
            over = true;
            context.fireExceptionCaught(new SaslException("quorum SASL failed: " + reason));
        }
    }
}
