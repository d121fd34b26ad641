package io.quorate.acceptance.benchmark;

import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFactory;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.ServerChannel;
import io.netty.handler.codec.ByteToMessageDecoder;
import io.quorate.acceptance.benchmark.Figure.Table;
import io.quorate.cli.context.Setting;
import io.quorate.cli.context.Target;
import io.quorate.net.Transport;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** The load generator against a server that does no work, to show that it is not what limits the other rows. */
final class Ceiling {
    /** A zxid, no error, and as many bytes as a 100-byte value and its stat take. */
    private static final byte[] REPLY = new byte[8 + 4 + 104 + 68];

    private Ceiling() {}

    static Scene scene() {
        return new Scene(stage -> {}, List.of(new Row("main", "ceiling", Ceiling::measure)));
    }

    private static void measure(Stage stage) throws InterruptedException {
        if (stage.server() != Contender.QUORATE) {
            return;
        }
        Transport transport = Transport.best();
        EventLoopGroup thread = new MultiThreadIoEventLoopGroup(1, transport.ioHandler());
        stage.harness()
                .own(() -> thread.shutdownGracefully(0, 1, TimeUnit.SECONDS).sync());
        int port = stage.harness().freePort();
        ChannelFactory<ServerChannel> sockets = transport::serverSocket;
        new ServerBootstrap()
                .group(thread)
                .channelFactory(sockets)
                .childHandler(new ChannelInitializer<>() {
                    @Override
                    protected void initChannel(Channel channel) {
                        channel.pipeline().addLast(new YesMan());
                    }
                })
                .bind("127.0.0.1", port)
                .sync();
        Target target = new Target(null, Map.of(Setting.SERVER, "127.0.0.1:" + port));
        for (String load : List.of("read", "read --connections 90 --in-flight 1")) {
            String label = "`bench " + load + "` on a server that does no work";
            double perSecond = stage.bench(target, load, phase -> {}).perSecond();
            stage.record(Table.THROUGHPUT, label, "ops/s", 0, perSecond);
        }
    }

    private static final class YesMan extends ByteToMessageDecoder {
        private boolean greeted;

        @Override
        protected void decode(ChannelHandlerContext context, ByteBuf in, List<Object> unused) {
            ByteBuf out = context.alloc().ioBuffer(8192);
            while (in.readableBytes() >= 4 && in.readableBytes() - 4 >= in.getInt(in.readerIndex())) {
                int length = in.readInt();
                if (greeted) {
                    out.writeInt(4 + REPLY.length).writeInt(in.getInt(in.readerIndex()));
                    out.writeBytes(REPLY);
                } else {
                    out.writeInt(20).writeInt(0).writeInt(40_000).writeLong(1).writeInt(0);
                    greeted = true;
                }
                in.skipBytes(length);
            }
            var ignored = context.writeAndFlush(out, context.voidPromise());
        }
    }
}
