package io.quorate.agent.http;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.ChannelFactory;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.ServerChannel;
import io.netty.channel.socket.SocketChannel;
import io.netty.handler.codec.http.HttpDecoderConfig;
import io.netty.handler.codec.http.HttpObjectAggregator;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.handler.ssl.OptionalSslHandler;
import io.netty.handler.ssl.SslContext;
import io.netty.util.concurrent.DefaultThreadFactory;
import io.quorate.membership.Endpoint;
import io.quorate.net.Descriptors;
import io.quorate.net.NetLoop;
import io.quorate.net.Reasons;
import io.quorate.net.Transport;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Serves routes on one or more ports, one request to a connection. */
@SuppressWarnings("FutureReturnValueIgnored") // A failed close leaves nothing to do.
public final class HttpServer implements AutoCloseable {
    static final int MAX_BODY_BYTES = 256 << 10;
    private static final int MAX_HEADER_BYTES = 16 << 10;
    private static final int MIN_CONNECTIONS = 16;
    private static final int MAX_WAITING_REQUESTS = 128;

    /**
     * A port's TLS.
     *
     * @param context asked for each connection, so that renewed certificates are used
     * @param only false if plaintext is taken on the same port
     */
    public record Tls(Supplier<SslContext> context, boolean only) {}

    private final Transport transport = Transport.best();
    private final EventLoopGroup sockets =
            new MultiThreadIoEventLoopGroup(1, new DefaultThreadFactory("agent-http", true), transport.ioHandler());
    private final Callers callers = new Callers(System::nanoTime, (int) Math.min(
            Descriptors.ofThisProcess().agent(),
            Math.max(MIN_CONNECTIONS, NetLoop.memory().agentBytes() / MAX_BODY_BYTES)));
    private final Tokens tokens;

    // Two pools, so that anonymous callers cannot make an operator wait.
    private final ExecutorService anonymous = pool("agent-open", 4);
    private final ExecutorService credentialed = pool("agent-token", 8);

    public HttpServer(Tokens tokens) {
        this.tokens = tokens;
    }

    private static ExecutorService pool(String name, int threads) {
        ThreadPoolExecutor pool = new ThreadPoolExecutor(
                threads,
                threads,
                30,
                SECONDS,
                new ArrayBlockingQueue<>(MAX_WAITING_REQUESTS),
                new DefaultThreadFactory(name, true));
        pool.allowCoreThreadTimeOut(true);
        return pool;
    }

    /** Returns the port that it listens on, which the system chooses if the endpoint's is 0. */
    public int listen(Endpoint endpoint, @Nullable Tls tls, Routes routes) throws IOException {
        ChannelFuture bound = new ServerBootstrap()
                .group(sockets)
                .channelFactory((ChannelFactory<ServerChannel>) transport::serverSocket)
                .option(ChannelOption.SO_REUSEADDR, true)
                .childOption(ChannelOption.ALLOW_HALF_CLOSURE, true)
                .childHandler(new ChannelInitializer<SocketChannel>() {
                    @Override
                    protected void initChannel(SocketChannel channel) {
                        accept(channel, tls, routes);
                    }
                })
                .bind(InetAddress.getByName(endpoint.host()), endpoint.port())
                .awaitUninterruptibly();
        if (!bound.isSuccess()) {
            throw new IOException(Reasons.of(bound.cause()), bound.cause());
        }
        return ((InetSocketAddress) bound.channel().localAddress()).getPort();
    }

    private void accept(SocketChannel channel, @Nullable Tls tls, Routes routes) {
        InetSocketAddress remote = channel.remoteAddress();
        if (remote == null || !callers.connect(remote.getAddress())) {
            channel.close();
            return;
        }
        InetAddress caller = remote.getAddress();
        channel.closeFuture().addListener(closed -> callers.disconnect(caller));
        if (tls != null) {
            SslContext context = tls.context().get();
            channel.pipeline()
                    .addLast(tls.only() ? context.newHandler(channel.alloc()) : new OptionalSslHandler(context));
        }
        channel.pipeline()
                .addLast(
                        new HttpServerCodec(new HttpDecoderConfig().setMaxHeaderSize(MAX_HEADER_BYTES)),
                        new HttpObjectAggregator(MAX_BODY_BYTES, true),
                        new Exchange(channel, caller, routes, tokens, callers, anonymous, credentialed));
    }

    @Override
    public void close() {
        if (sockets.isShuttingDown()) {
            return;
        }
        // The reply to a restart order may still be on its way.
        credentialed.shutdown();
        try {
            credentialed.awaitTermination(1, SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        sockets.submit(() -> {}).awaitUninterruptibly(1, SECONDS);
        sockets.shutdownGracefully(0, 1, SECONDS).awaitUninterruptibly(1, SECONDS);
        anonymous.shutdownNow();
        credentialed.shutdownNow();
    }
}
