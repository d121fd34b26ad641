package io.quorate.net;

import io.quorate.host.Dialer;
import io.quorate.host.LinkHandler;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.function.Function;

/** Dials over TCP. */
public final class NetDialer implements Dialer {
    private final NetLoop loop;
    private final Function<Protocol, LinkOptions> options;
    private final long timeoutMillis;

    /** The timeout covers looking up and connecting. */
    public NetDialer(NetLoop loop, Function<Protocol, LinkOptions> options, long timeoutMillis) {
        this.loop = loop;
        this.options = options;
        this.timeoutMillis = timeoutMillis;
    }

    @Override
    public void dial(Protocol protocol, List<InetSocketAddress> addresses, LinkHandler handler) {
        loop.execute(() -> new Dial(loop, options.apply(protocol), handler).start(addresses, timeoutMillis));
    }
}
