package io.quorate.net;

import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.socket.ChannelInputShutdownEvent;
import io.quorate.host.Dialer.Protocol;
import io.quorate.security.Negotiation;
import io.quorate.security.PeerSasl;
import java.util.Collection;
import java.util.Objects;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Checks a member that calls. On the election port the exchange follows the hello, which is held back until then. */
final class SaslAcceptor extends SaslHandler {
    private static final int MAX_CHALLENGES = 5;

    private final PeerSasl sasl;
    private final Supplier<Collection<String>> memberHosts;
    private final Runnable ready;
    private byte @Nullable [] hello;
    private boolean begun;
    private int challenges;
    private @Nullable Negotiation negotiation;

    SaslAcceptor(
            PeerSasl sasl,
            Protocol protocol,
            Supplier<Collection<String>> memberHosts,
            Executor workers,
            Runnable ready) {
        super(workers);
        this.sasl = sasl;
        this.memberHosts = memberHosts;
        this.ready = ready;
        hello = protocol == Protocol.ELECTION ? null : new byte[0];
    }

    @Override
    void proceed(ChannelHandlerContext context) {
        if (hello == null) {
            readHello();
        }
        if (hello == null || input.readableBytes() < Long.BYTES) {
            return;
        }
        if (begun || input.getLong(input.readerIndex()) == MAGIC) {
            begun = true;
            readPacket(context);
        } else {
            admitAnonymous(context);
        }
    }

    /** A caller that does not authenticate may send its hello and nothing more, to be called back. */
    @Override
    public void userEventTriggered(ChannelHandlerContext context, Object event) {
        if (event instanceof ChannelInputShutdownEvent && hello != null && hello.length > 0 && !begun) {
            admitAnonymous(context);
        }
        context.fireUserEventTriggered(event);
    }

    @Override
    void onPacket(ChannelHandlerContext context, int status, byte[] token) {
        compute(
                context,
                () -> {
                    negotiation = negotiation == null ? sasl.accept() : negotiation;
                    return negotiation.step(token);
                },
                challenge -> answer(context, Objects.requireNonNull(negotiation), challenge));
    }

    @Override
    void fail(ChannelHandlerContext context, String reason) {
        if (begun) {
            send(context, FAILURE, new byte[0]);
        }
        super.fail(context, reason);
    }

    private void answer(ChannelHandlerContext context, Negotiation negotiation, byte @Nullable [] challenge) {
        if (!negotiation.complete()) {
            if (++challenges > MAX_CHALLENGES) {
                fail(context, "too many rounds");
            } else {
                send(context, GO_ON, challenge);
            }
        } else if (sasl.admits(negotiation.principal(), memberHosts.get())) {
            send(context, SUCCESS, challenge);
            admit(context);
        } else {
            fail(context, negotiation.principal() + " is not a service on a member's host");
        }
    }

    private void admitAnonymous(ChannelHandlerContext context) {
        if (sasl.insists()) {
            fail(context, "the caller did not try it, and quorum.auth.serverRequireSasl is on");
        } else {
            admit(context);
        }
    }

    private void admit(ChannelHandlerContext context) {
        finish(context, Objects.requireNonNull(hello));
        ready.run();
    }

    /** Release 3.4 sends its id alone, which is not negative. */
    private void readHello() {
        int available = input.readableBytes();
        long length = Long.MAX_VALUE;
        if (available >= Long.BYTES && input.getLong(0) >= 0) {
            length = Long.BYTES;
        } else if (available >= HELLO_HEAD_BYTES) {
            length = HELLO_HEAD_BYTES + input.getUnsignedInt(HELLO_HEAD_BYTES - Integer.BYTES);
        }
        if (available >= length) {
            hello = new byte[(int) length];
            input.readBytes(hello);
        }
    }
}
