package io.quorate.acceptance.harness;

import java.util.concurrent.Callable;

/** Lets steps whose failure simply fails the test be used in lambdas. */
public final class Unchecked {
    /** A step that may throw anything. */
    public interface Step {
        void run() throws Exception;
    }

    private Unchecked() {}

    public static <T> T get(Callable<T> step) {
        try {
            return step.call();
        } catch (RuntimeException e) {
            throw e;
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }

    public static void run(Step step) {
        get(() -> {
            step.run();
            return step;
        });
    }
}
