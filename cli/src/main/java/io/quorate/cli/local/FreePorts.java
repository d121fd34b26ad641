package io.quorate.cli.local;

import io.quorate.cli.output.CliException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.Collection;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;

/** Hands out loopback ports from below the range of outgoing connections, one of which could take a restarting node's. */
final class FreePorts {
    private static final int LOWEST = 10_000;
    private static final int COUNT = 2000;

    private final Set<Integer> taken;
    private int offset = ThreadLocalRandom.current().nextInt(COUNT);

    FreePorts(Collection<Integer> reserved) {
        this.taken = new HashSet<>(reserved);
    }

    int next() {
        for (int tries = 0; tries < COUNT; tries++) {
            int port = LOWEST + offset++ % COUNT;
            if (taken.add(port) && free(port)) {
                return port;
            }
        }
        throw CliException.failed("no loopback port from " + LOWEST + " to " + (LOWEST + COUNT - 1) + " is free");
    }

    private static boolean free(int port) {
        try (ServerSocket socket = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
            return socket.isBound();
        } catch (IOException inUse) {
            return false;
        }
    }
}
