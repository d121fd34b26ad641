package io.quorate.acceptance.benchmark;

import java.util.List;

/** A server, and how it is set up. */
enum Contender {
    QUORATE("Quorate"),
    APACHE("Apache, default"),
    TUNED(
            "Apache, tuned",
            "-XX:+UseParallelGC",
            "-Dzookeeper.commitProcessor.numWorkerThreads=0",
            "-Dzookeeper.nio.numWorkerThreads=0",
            "-Dzookeeper.commitProcessor.maxCommitBatchSize=64",
            "-Dzookeeper.globalOutstandingLimit=10000");

    private final String title;

    @SuppressWarnings("ImmutableEnumChecker")
    private final List<String> jvmOptions;

    Contender(String title, String... jvmOptions) {
        this.title = title;
        this.jvmOptions = List.of(jvmOptions);
    }

    String title() {
        return title;
    }

    List<String> jvmOptions() {
        return jvmOptions;
    }
}
