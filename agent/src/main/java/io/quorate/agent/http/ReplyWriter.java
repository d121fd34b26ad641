package io.quorate.agent.http;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.DefaultHttpContent;
import io.netty.handler.codec.http.DefaultHttpResponse;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaderValues;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.util.concurrent.Future;
import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;

/** Puts a reply on a socket and then closes it. Only a streamed reply blocks. */
@SuppressWarnings("FutureReturnValueIgnored") // A failed close leaves nothing to do.
final class ReplyWriter extends OutputStream {
    private static final int CHUNK_BYTES = 256 << 10;
    private static final int STUCK_SECONDS = 60;

    private final Channel channel;
    private ChannelFuture previous;

    private ReplyWriter(Channel channel, HttpResponse head) {
        this.channel = channel;
        previous = channel.writeAndFlush(head);
    }

    static void write(Channel channel, Reply reply) throws IOException {
        HttpResponseStatus status = HttpResponseStatus.valueOf(reply.status());
        ChannelFuture last;
        if (reply.streamed()) {
            HttpResponse head = withHeaders(new DefaultHttpResponse(HttpVersion.HTTP_1_1, status), reply);
            HttpUtil.setTransferEncodingChunked(head, true);
            OutputStream chunks = new BufferedOutputStream(new ReplyWriter(channel, head), CHUNK_BYTES);
            reply.body().writeTo(chunks);
            chunks.flush();
            last = channel.writeAndFlush(LastHttpContent.EMPTY_LAST_CONTENT);
        } else {
            ByteArrayOutputStream body = new ByteArrayOutputStream();
            reply.body().writeTo(body);
            HttpResponse whole = new DefaultFullHttpResponse(
                    HttpVersion.HTTP_1_1, status, Unpooled.wrappedBuffer(body.toByteArray()));
            HttpUtil.setContentLength(whole, body.size());
            last = channel.writeAndFlush(withHeaders(whole, reply));
        }
        Future<?> stuck = channel.eventLoop().schedule(() -> channel.close(), STUCK_SECONDS, SECONDS);
        last.addListener(sent -> {
            stuck.cancel(false);
            channel.close();
        });
    }

    private static HttpResponse withHeaders(HttpResponse response, Reply reply) {
        response.headers()
                .set(HttpHeaderNames.CONTENT_TYPE, reply.contentType())
                .set(HttpHeaderNames.CONNECTION, HttpHeaderValues.CLOSE)
                .set(HttpHeaderNames.CACHE_CONTROL, HttpHeaderValues.NO_STORE)
                .set("x-content-type-options", "nosniff");
        if (reply.status() == HttpResponseStatus.UNAUTHORIZED.code()) {
            response.headers().set(HttpHeaderNames.WWW_AUTHENTICATE, "Bearer");
        }
        return response;
    }

    @Override
    public void write(int b) throws IOException {
        write(new byte[] {(byte) b}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        if (!previous.awaitUninterruptibly(STUCK_SECONDS, SECONDS)) {
            throw new IOException("the caller has read nothing for " + STUCK_SECONDS + " s");
        }
        if (!previous.isSuccess()) {
            throw new IOException("the caller has gone", previous.cause());
        }
        previous = channel.writeAndFlush(
                new DefaultHttpContent(channel.alloc().directBuffer(length).writeBytes(bytes, offset, length)));
    }
}
