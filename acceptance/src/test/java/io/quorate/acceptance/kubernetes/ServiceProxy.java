package io.quorate.acceptance.kubernetes;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Supplier;

/** Stands in for a Service's address: each connection goes to the client port of one of its ready pods. */
final class ServiceProxy implements AutoCloseable {
    private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    private final Supplier<List<String>> endpoints;

    ServiceProxy(Supplier<List<String>> endpoints) throws IOException {
        this.endpoints = endpoints;
        spawn(() -> {
            try {
                while (true) {
                    Socket caller = listener.accept();
                    spawn(() -> forward(caller));
                }
            } catch (IOException closed) {
                // The test is over.
            }
        });
    }

    String address() {
        return "127.0.0.1:" + listener.getLocalPort();
    }

    private void forward(Socket caller) {
        try (caller;
                Socket pod = new Socket()) {
            List<String> ready = endpoints.get();
            if (!ready.isEmpty()) {
                pod.connect(
                        new InetSocketAddress(
                                ready.get(ThreadLocalRandom.current().nextInt(ready.size())), 2181),
                        1000);
                spawn(() -> copy(caller, pod));
                copy(pod, caller);
            }
        } catch (IOException gone) {
            // The client tries again.
        }
    }

    private static void copy(Socket from, Socket to) {
        try (to) {
            to.setTcpNoDelay(true);
            from.getInputStream().transferTo(to.getOutputStream());
        } catch (IOException ended) {
            // Closing passes that on.
        }
    }

    private static void spawn(Runnable work) {
        Thread thread = new Thread(work, "service-proxy");
        thread.setDaemon(true);
        thread.start();
    }

    @Override
    public void close() throws IOException {
        listener.close();
    }
}
