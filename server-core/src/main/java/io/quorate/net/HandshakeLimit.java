package io.quorate.net;

import io.netty.channel.Channel;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.HashMap;
import java.util.Map;

/** Bounds the sockets that are still shaking hands, which the client service cannot count yet. */
@SuppressWarnings("FutureReturnValueIgnored") // A failed close leaves nothing to do.
final class HandshakeLimit {
    private static final int MAX_TOTAL = 4096;

    private final int maxPerAddress;
    private final Map<Channel, InetAddress> unfinished = new HashMap<>();
    private final Map<InetAddress, Integer> countByAddress = new HashMap<>();

    HandshakeLimit(int maxPerAddress) {
        this.maxPerAddress = maxPerAddress == 0 ? MAX_TOTAL : maxPerAddress;
    }

    Handshake around(Handshake handshake) {
        return (channel, ready) -> {
            InetAddress address = ((InetSocketAddress) channel.remoteAddress()).getAddress();
            if (unfinished.size() >= MAX_TOTAL || countByAddress.getOrDefault(address, 0) >= maxPerAddress) {
                channel.close();
                return;
            }
            unfinished.put(channel, address);
            countByAddress.merge(address, 1, Integer::sum);
            channel.closeFuture().addListener(closed -> finish(channel));
            handshake.install(channel, () -> {
                finish(channel);
                ready.run();
            });
        };
    }

    private void finish(Channel channel) {
        InetAddress address = unfinished.remove(channel);
        if (address != null) {
            countByAddress.computeIfPresent(address, (key, count) -> count == 1 ? null : count - 1);
        }
    }
}
