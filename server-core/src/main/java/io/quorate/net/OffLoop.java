package io.quorate.net;

import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import java.util.ArrayDeque;
import java.util.Objects;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * Runs the next handler's slow steps on worker threads, and meanwhile keeps the end of input from it. A member that
 * wants to be called back sends its hello and hangs up at once, and the hello must still get through.
 */
final class OffLoop extends ChannelInboundHandlerAdapter implements Executor {
    private final Executor workers;
    private final ArrayDeque<Runnable> heldEvents = new ArrayDeque<>(2);
    private @Nullable ChannelHandlerContext context;
    private int running;

    OffLoop(Executor workers) {
        this.workers = workers;
    }

    @Override
    public void handlerAdded(ChannelHandlerContext context) {
        this.context = context;
    }

    /** Whatever {@code task} hands back to the loop runs before the held events. */
    @Override
    public void execute(Runnable task) {
        ChannelHandlerContext own = Objects.requireNonNull(context);
        running++;
        workers.execute(() -> {
            if (own.channel().isOpen()) {
                task.run();
            }
            own.executor().execute(() -> {
                running--;
                release();
            });
        });
    }

    @Override
    public void userEventTriggered(ChannelHandlerContext context, Object event) {
        heldEvents.add(() -> context.fireUserEventTriggered(event));
        release();
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        heldEvents.add(() -> context.fireExceptionCaught(cause));
        release();
    }

    private void release() {
        while (running == 0 && !heldEvents.isEmpty()) {
            heldEvents.remove().run();
        }
    }
}
