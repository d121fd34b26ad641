package io.quorate.acceptance.benchmark;

import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFactory;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.ServerChannel;
import io.netty.handler.codec.ByteToMessageDecoder;
import io.quorate.net.Transport;
import io.quorate.wire.OpCode;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** A server that does no work: it answers every request with zeros, and any setData fires all watches. */
@SuppressWarnings("FutureReturnValueIgnored")
final class YesMan extends ByteToMessageDecoder {
    /** A zxid, no error, the length of a value, and a stat. */
    private static final int REPLY_BYTES = 8 + 4 + 4 + 68;

    private static final int COPIED_BYTES = 1024;
    private static final ByteBuf ZEROS =
            Unpooled.unreleasableBuffer(Unpooled.directBuffer(1 << 20).writeZero(1 << 20));

    private final int valueBytes;
    private final Queue<Channel> watchers;
    private boolean greeted;

    /** Takes the port, the size of a value and the number of threads. */
    public static void main(String[] arguments) throws InterruptedException {
        Transport transport = Transport.best();
        Queue<Channel> watchers = new ConcurrentLinkedQueue<>();
        ChannelFactory<ServerChannel> sockets = transport::serverSocket;
        new ServerBootstrap()
                .group(new MultiThreadIoEventLoopGroup(Integer.parseInt(arguments[2]), transport.ioHandler()))
                .channelFactory(sockets)
                .childHandler(new ChannelInitializer<>() {
                    @Override
                    protected void initChannel(Channel channel) {
                        channel.pipeline().addLast(new YesMan(Integer.parseInt(arguments[1]), watchers));
                    }
                })
                .bind("127.0.0.1", Integer.parseInt(arguments[0]))
                .sync();
    }

    private YesMan(int valueBytes, Queue<Channel> watchers) {
        this.valueBytes = valueBytes;
        this.watchers = watchers;
    }

    @Override
    protected void decode(ChannelHandlerContext context, ByteBuf in, List<Object> unused) {
        ByteBuf out = context.alloc().ioBuffer();
        while (in.readableBytes() >= 4 && in.readableBytes() - 4 >= in.getInt(in.readerIndex())) {
            int length = in.readInt();
            if (greeted) {
                out = answer(context, in.getInt(in.readerIndex()), in.getInt(in.readerIndex() + 4), out);
            } else {
                out.writeInt(20).writeInt(0).writeInt(40_000).writeLong(1).writeInt(0);
                greeted = true;
            }
            in.skipBytes(length);
        }
        context.writeAndFlush(out, context.voidPromise());
    }

    /** Returns the buffer for what follows. */
    private ByteBuf answer(ChannelHandlerContext context, int xid, int opcode, ByteBuf out) {
        if (opcode == OpCode.EXISTS) {
            watchers.add(context.channel());
        } else if (opcode == OpCode.SET_DATA) {
            fireWatches();
        }
        int zeros = REPLY_BYTES + (opcode == OpCode.GET_DATA ? valueBytes : 0);
        out.writeInt(4 + zeros).writeInt(xid);
        if (zeros <= COPIED_BYTES) {
            return out.writeBytes(ZEROS, 0, zeros);
        }
        context.write(out, context.voidPromise());
        context.write(ZEROS.slice(0, zeros), context.voidPromise());
        return context.alloc().ioBuffer();
    }

    private void fireWatches() {
        for (Channel watcher = watchers.poll(); watcher != null; watcher = watchers.poll()) {
            ByteBuf notification =
                    watcher.alloc().ioBuffer().writeInt(16).writeInt(-1).writeZero(12);
            watcher.writeAndFlush(notification, watcher.voidPromise());
        }
    }
}
