package io.quorate.cli;

/** Ctrl-C for one command: a flag, and an interrupt of the thread that runs it. */
public final class Cancellation {
    private final Thread thread = Thread.currentThread();
    private volatile boolean cancelled;
    private boolean finished;

    /** From any thread. Does nothing once the command has ended. */
    public synchronized void cancel() {
        if (!finished && !cancelled) {
            cancelled = true;
            thread.interrupt();
        }
    }

    public boolean cancelled() {
        return cancelled;
    }

    /** For loops that never block. */
    public void check() throws InterruptedException {
        if (cancelled) {
            throw new InterruptedException();
        }
    }

    /** Leaves the thread fit for the next command. */
    public synchronized void finish() {
        finished = true;
        if (cancelled) {
            Thread.interrupted();
        }
    }
}
