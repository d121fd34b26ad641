package io.quorate.net;

import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.quorate.host.Dialer.Protocol;
import io.quorate.security.PeerCertificates;
import java.nio.ByteBuffer;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;

/** Holds the id in a caller's first message against its certificate, before the link opens. */
final class IdClaim extends ChannelInboundHandlerAdapter {
    /** A learner's first packet has a type, a zxid and the length of its data, which starts with the id. */
    private static final int LEARNER_ID_AT = Integer.BYTES + Long.BYTES + Integer.BYTES;

    private final PeerCertificates peers;
    private final Protocol protocol;
    private final Runnable ready;
    private final ByteBuffer start = ByteBuffer.allocate(LEARNER_ID_AT + Long.BYTES);

    IdClaim(PeerCertificates peers, Protocol protocol, Runnable ready) {
        this.peers = peers;
        this.protocol = protocol;
        this.ready = ready;
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        ByteBuf more = (ByteBuf) message;
        start.put(more.nioBuffer(more.readerIndex(), Math.min(more.readableBytes(), start.remaining())));
        context.fireChannelRead(more);
        if (claimsNothing()) {
            context.pipeline().remove(this);
            ready.run();
        } else if (start.position() >= idAt() + Long.BYTES) {
            context.pipeline().remove(this);
            check(context, start.getLong(idAt()));
        }
    }

    private void check(ChannelHandlerContext context, long id) {
        X509Certificate certificate = TlsHandshake.peerCertificate(context.channel());
        try {
            if (certificate != null) {
                peers.checkClaim(certificate, id);
            }
            ready.run();
        } catch (CertificateException e) {
            context.fireExceptionCaught(e);
        }
    }

    /** A probe's packet has no room for an id. The port hangs up on it. */
    private boolean claimsNothing() {
        return protocol != Protocol.ELECTION
                && start.position() >= LEARNER_ID_AT
                && start.getInt(LEARNER_ID_AT - Integer.BYTES) < Long.BYTES;
    }

    /** A hello starts with a negative version, or in release 3.4 with the id itself. */
    private int idAt() {
        return protocol != Protocol.ELECTION ? LEARNER_ID_AT : start.get(0) < 0 ? Long.BYTES : 0;
    }
}
