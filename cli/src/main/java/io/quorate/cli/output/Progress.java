package io.quorate.cli.output;

/** A progress bar on standard error, drawn a few times a second once work has taken long enough to need one. */
public final class Progress implements AutoCloseable {
    private static final long REDRAW_NANOS = 150_000_000;
    private static final int WIDTH = 24;

    private final Console console;
    private String label;
    private long total;
    private long done;
    private long drawnNanos = System.nanoTime();

    Progress(Console console, String label, long total) {
        this.console = console;
        this.label = label;
        this.total = total;
    }

    public synchronized void advance(long amount) {
        update(done + amount, total);
    }

    public synchronized void label(String newLabel) {
        label = newLabel;
        update(done, total);
    }

    public synchronized void update(long newDone, long newTotal) {
        done = newDone;
        total = newTotal;
        if (console.terminal() && System.nanoTime() - drawnNanos >= REDRAW_NANOS) {
            drawnNanos = System.nanoTime();
            console.showStatus(line());
        }
    }

    private String line() {
        if (total <= 0) {
            return done == 0 ? label : label + " " + Text.number(done);
        }
        double share = Math.min(1, Math.max(0, (double) done / total));
        int filled = (int) (share * WIDTH);
        return "[" + "#".repeat(filled) + "-".repeat(WIDTH - filled) + "] " + (int) (share * 100) + "% " + label;
    }

    @Override
    public void close() {
        console.clearStatus();
    }
}
