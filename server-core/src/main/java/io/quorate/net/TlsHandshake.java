package io.quorate.net;

import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslHandler;
import io.quorate.security.Tls;
import java.net.InetSocketAddress;
import java.security.cert.X509Certificate;
import java.util.concurrent.Executor;
import javax.net.ssl.SSLPeerUnverifiedException;
import org.jspecify.annotations.Nullable;

/** Puts TLS on sockets. Signatures and the checks of certificates run on worker threads. */
final class TlsHandshake {
    /** The type of a TLS handshake record. Nothing that ZooKeeper sends in plaintext starts with it. */
    private static final byte FIRST_BYTE = 0x16;

    private final Tls tls;
    private final Executor workers;

    TlsHandshake(Tls tls, Executor workers) {
        this.tls = tls;
        this.workers = workers;
    }

    Handshake dial() {
        return (channel, ready) -> {
            OffLoop offLoop = new OffLoop(workers);
            channel.pipeline().addLast(offLoop, handler(tls.dialling(), channel, offLoop, ready));
        };
    }

    Handshake accept() {
        return (channel, ready) -> {
            OffLoop offLoop = new OffLoop(workers);
            channel.pipeline().addLast(offLoop, accepting(channel, offLoop, ready));
        };
    }

    /** TLS or plaintext, whichever the caller starts with. One byte tells, so a four-letter word is enough. */
    Handshake acceptEither() {
        return (channel, ready) -> {
            OffLoop offLoop = new OffLoop(workers);
            channel.pipeline().addLast(offLoop, new ChannelInboundHandlerAdapter() {
                @Override
                public void channelRead(ChannelHandlerContext context, Object message) {
                    ByteBuf first = (ByteBuf) message;
                    if (first.getByte(first.readerIndex()) == FIRST_BYTE) {
                        context.pipeline().replace(this, null, accepting(channel, offLoop, ready));
                    } else {
                        context.pipeline().remove(this);
                        ready.run();
                    }
                    context.fireChannelRead(first);
                }
            });
        };
    }

    /** The certificate that the other end proved, if the channel has TLS and it sent one. */
    static @Nullable X509Certificate peerCertificate(Channel channel) {
        SslHandler tls = channel.pipeline().get(SslHandler.class);
        try {
            return tls == null
                    ? null
                    : (X509Certificate) tls.engine().getSession().getPeerCertificates()[0];
        } catch (SSLPeerUnverifiedException e) {
            return null;
        }
    }

    private SslHandler accepting(Channel channel, Executor tasks, Runnable ready) {
        return handler(tls.accepting(), channel, tasks, () -> {
            X509Certificate caller = peerCertificate(channel);
            if (caller != null) {
                Runnable gone = tls.callers().connected(caller);
                channel.closeFuture().addListener(closed -> gone.run());
            }
            ready.run();
        });
    }

    private static SslHandler handler(SslContext context, Channel channel, Executor tasks, Runnable ready) {
        InetSocketAddress other = (InetSocketAddress) channel.remoteAddress();
        SslHandler handler = context.newHandler(channel.alloc(), other.getHostString(), other.getPort(), tasks);
        handler.handshakeFuture().addListener(result -> {
            if (result.isSuccess()) {
                ready.run();
            } else {
                channel.pipeline().fireExceptionCaught(result.cause());
            }
        });
        return handler;
    }
}
