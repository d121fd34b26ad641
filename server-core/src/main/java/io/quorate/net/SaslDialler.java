package io.quorate.net;

import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelPromise;
import io.netty.channel.PendingWriteQueue;
import io.quorate.host.Dialer.Protocol;
import io.quorate.security.Negotiation;
import io.quorate.security.PeerSasl;
import java.net.InetSocketAddress;
import java.nio.channels.ClosedChannelException;
import java.util.Objects;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Authenticates this node to a member that it has dialled. On the election port the exchange follows the hello, so the
 * link opens at once, and all else that it writes waits here. Its close waits too, since its output is still unsent.
 */
@SuppressWarnings("FutureReturnValueIgnored") // A failed write ends in channelInactive.
final class SaslDialler extends SaslHandler {
    private static final long TIMEOUT_SECONDS = 10;

    private final PeerSasl sasl;
    private final Protocol protocol;
    private final Runnable ready;
    private @Nullable PendingWriteQueue heldOutput;
    private @Nullable Negotiation negotiation;

    SaslDialler(PeerSasl sasl, Protocol protocol, Executor workers, Runnable ready) {
        super(workers);
        this.sasl = sasl;
        this.protocol = protocol;
        this.ready = ready;
    }

    @Override
    public void handlerAdded(ChannelHandlerContext context) {
        super.handlerAdded(context);
        if (protocol == Protocol.ELECTION) {
            ready.run();
        } else {
            begin(context);
        }
    }

    @Override
    public void handlerRemoved(ChannelHandlerContext context) {
        super.handlerRemoved(context);
        if (heldOutput != null) {
            heldOutput.removeAndFailAll(new ClosedChannelException());
        }
    }

    @Override
    public void write(ChannelHandlerContext context, Object message, ChannelPromise promise) {
        if (heldOutput == null) {
            heldOutput = new PendingWriteQueue(context);
            ByteBuf first = (ByteBuf) message;
            int addressBytes = first.getInt(first.readerIndex() + HELLO_HEAD_BYTES - Integer.BYTES);
            context.writeAndFlush(first.readRetainedSlice(HELLO_HEAD_BYTES + addressBytes));
            begin(context);
        }
        heldOutput.add(message, promise);
    }

    @Override
    void proceed(ChannelHandlerContext context) {
        readPacket(context);
    }

    @Override
    void onPacket(ChannelHandlerContext context, int status, byte[] token) {
        Negotiation current = negotiation;
        if (current == null || (status != GO_ON && status != SUCCESS)) {
            fail(context, "the other end refused this node's credentials");
        } else if (status == GO_ON) {
            compute(context, () -> current.step(token), response -> send(context, GO_ON, response));
        } else if (current.complete()) {
            succeed(context);
        } else {
            compute(context, () -> current.step(token), response -> succeed(context));
        }
    }

    private void begin(ChannelHandlerContext context) {
        String host = ((InetSocketAddress) context.channel().remoteAddress()).getHostString();
        context.executor().schedule(() -> fail(context, "it timed out"), TIMEOUT_SECONDS, TimeUnit.SECONDS);
        compute(
                context,
                () -> {
                    negotiation = sasl.initiate(host);
                    return negotiation.step(new byte[0]);
                },
                token -> send(context, GO_ON, token));
    }

    private void succeed(ChannelHandlerContext context) {
        if (!Objects.requireNonNull(negotiation).complete()) {
            fail(context, "the other end did not prove who it is");
            return;
        }
        if (heldOutput != null) {
            heldOutput.removeAndWriteAll();
            context.flush();
        }
        finish(context, new byte[0]);
        if (protocol == Protocol.QUORUM) {
            ready.run();
        }
    }
}
