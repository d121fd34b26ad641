package io.quorate.acceptance.harness;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.concurrent.ThreadLocalRandom;

/**
 * A run of ports below the ephemeral range, so that no outgoing connection takes one while its server is down. A socket
 * on the first port keeps other test runs out of the rest.
 */
final class PortBlock implements AutoCloseable {
    private static final int LOWEST = 12_000;
    private static final int SIZE = 100;
    private static final int BLOCKS = 80;

    private final ServerSocket claim = claim();
    private int used;

    synchronized int next() {
        while (++used < SIZE) {
            int port = claim.getLocalPort() + used;
            try (ServerSocket unused = bind(port)) {
                return port;
            } catch (IOException taken) {
                // Another program has it.
            }
        }
        throw new IllegalStateException("no port left above " + claim.getLocalPort());
    }

    private static ServerSocket claim() {
        int first = ThreadLocalRandom.current().nextInt(BLOCKS);
        for (int i = 0; i < BLOCKS; i++) {
            try {
                return bind(LOWEST + (first + i) % BLOCKS * SIZE);
            } catch (IOException taken) {
                // Another test run has it.
            }
        }
        throw new IllegalStateException("all " + BLOCKS + " blocks of ports are taken");
    }

    private static ServerSocket bind(int port) throws IOException {
        return new ServerSocket(port, 1, InetAddress.getLoopbackAddress());
    }

    @Override
    public void close() throws IOException {
        claim.close();
    }
}
