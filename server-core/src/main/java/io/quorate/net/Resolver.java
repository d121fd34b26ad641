package io.quorate.net;

import io.netty.util.NetUtil;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Looks names up off the loop and keeps no answer. A name that hangs takes one thread and delays no other name. */
final class Resolver implements AutoCloseable {
    private final ExecutorService threads;
    private final Map<String, CompletableFuture<List<InetAddress>>> underWay = new ConcurrentHashMap<>();

    Resolver(String loopName) {
        threads = Executors.newCachedThreadPool(new DefaultThreadFactory(loopName + "-dns", true));
    }

    CompletableFuture<List<InetAddress>> resolve(String host) {
        InetAddress literal = host.contains("%") ? null : NetUtil.createInetAddressFromIpAddressString(host);
        if (literal != null) {
            return CompletableFuture.completedFuture(List.of(literal));
        }
        CompletableFuture<List<InetAddress>> lookup = new CompletableFuture<>();
        CompletableFuture<List<InetAddress>> earlier = underWay.putIfAbsent(host, lookup);
        if (earlier != null) {
            return earlier;
        }
        threads.execute(() -> {
            try {
                List<InetAddress> addresses = List.of(InetAddress.getAllByName(host));
                underWay.remove(host);
                lookup.complete(addresses);
            } catch (UnknownHostException | RuntimeException e) {
                underWay.remove(host);
                lookup.completeExceptionally(e);
            }
        });
        return lookup;
    }

    @Override
    public void close() {
        threads.shutdownNow();
    }
}
