package io.quorate.cli.cluster;

import io.quorate.cli.output.CliException;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** A question that is on its way to a node. If no answer comes, that is noted as something unseen. */
public final class Asked<T> {
    private final String what;
    private final Future<T> answer;
    private final long deadlineNanos;

    public Asked(String what, Duration patience, Callable<T> question) {
        this.what = what;
        this.answer = Background.start(question);
        this.deadlineNanos = System.nanoTime() + patience.toNanos();
    }

    public @Nullable T await(List<String> unseen) throws InterruptedException {
        try {
            return Background.await(answer, Duration.ofNanos(Math.max(0, deadlineNanos - System.nanoTime())));
        } catch (IOException | CliException e) {
            unseen.add(what + ": " + e.getMessage());
            return null;
        }
    }
}
