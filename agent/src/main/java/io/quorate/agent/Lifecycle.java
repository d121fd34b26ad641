package io.quorate.agent;

import io.quorate.agent.logging.NodeLog;
import io.quorate.replica.RestartNeededException;
import io.quorate.server.Server;
import java.io.IOException;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The ways in which a node's JVM ends, and the status that tells its launcher why. */
final class Lifecycle implements Orders.Restarter {
    static final int STOPPED = 0;
    static final int FAILED = 1;
    static final int UNUSABLE_CONFIG = 2;

    /** Asks the launcher for a new JVM. */
    static final int RESTART = 75;

    private static final Logger LOG = LoggerFactory.getLogger(Lifecycle.class);
    private static final long LAUNCHER_CHECK_NANOS = 200_000_000;

    private final boolean supervised;
    private final CompletableFuture<Void> stopAsked = new CompletableFuture<>();
    private volatile boolean running;
    private volatile boolean signalled;

    Lifecycle(@Nullable Long launcherPid) {
        supervised = launcherPid != null;
        // The server's own threads stop it when they fail. A fault in the agent's must not cost the cluster a member.
        Thread.setDefaultUncaughtExceptionHandler(
                (thread, failure) -> LOG.error("The thread {} failed", thread.getName(), failure));
        Thread.currentThread().setUncaughtExceptionHandler((thread, failure) -> {
            try {
                LOG.error("The node stops on an unexpected failure", failure);
            } finally {
                halt(FAILED);
            }
        });
        Runtime.getRuntime().addShutdownHook(new Thread(this::onSignal, "signal"));
        if (launcherPid != null) {
            Thread watcher = new Thread(() -> haltWithout(launcherPid), "launcher-watch");
            watcher.setDaemon(true);
            watcher.start();
        }
    }

    @Override
    public boolean supervised() {
        return supervised;
    }

    @Override
    public void restart() {
        stopAsked.complete(null);
    }

    /** Waits for a signal, a restart order or a failure, and ends the JVM. */
    void run(Agent agent) {
        running = true;
        CompletableFuture<Void> ended = agent.server().ended();
        try {
            CompletableFuture.anyOf(stopAsked, ended).join();
            LOG.info("Stopping on {}", signalled ? "a signal" : "a restart order");
            agent.close();
            ended.getNow(null);
            LOG.info("Stopped");
            halt(signalled ? STOPPED : RESTART);
        } catch (CompletionException e) {
            Throwable failure = Server.unwrap(e);
            if (failure instanceof RestartNeededException) {
                LOG.warn("The node stops, to be started again. {}", failure.getMessage());
            } else if (failure instanceof IOException) {
                LOG.error("The node stops: {}. Mend the disk, then start it again", failure.getMessage());
            } else {
                LOG.error("The node stops, because it is in a state that should be impossible", failure);
            }
            agent.close();
            halt(failure instanceof RestartNeededException ? RESTART : FAILED);
        }
    }

    /** Ends a node that could not start. */
    void refuse(int status, @Nullable String reason) {
        System.err.println("error: " + reason);
        halt(status);
    }

    /** Returning would end the JVM with the signal's status, so it waits for the main thread to halt it. */
    private void onSignal() {
        signalled = true;
        stopAsked.complete(null);
        if (!running) {
            // Recovery is safe to interrupt at any point.
            halt(STOPPED);
        }
        new CompletableFuture<Void>().join();
    }

    /** The parent changes as soon as the launcher dies, whereas its pid lives on until it is reaped. */
    private static void haltWithout(long launcherPid) {
        while (descendsFrom(launcherPid)) {
            LockSupport.parkNanos(LAUNCHER_CHECK_NANOS);
        }
        LOG.error("The launcher, process {}, is gone. The node halts", launcherPid);
        halt(FAILED);
    }

    private static boolean descendsFrom(long pid) {
        Optional<ProcessHandle> ancestor = ProcessHandle.current().parent();
        if (ancestor.isEmpty()) {
            // The system could not say, as when this process has run out of file descriptors.
            return true;
        }
        while (ancestor.isPresent() && ancestor.get().pid() != pid) {
            ancestor = ancestor.get().parent();
        }
        return ancestor.isPresent();
    }

    private static void halt(int status) {
        try {
            NodeLog.beforeExit(status == FAILED);
        } finally {
            Runtime.getRuntime().halt(status);
        }
    }
}
