package io.quorate.acceptance.kubernetes;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;

/** One of a container's probes, with its period and its threshold. One that the spec lacks always passes. */
final class Probe {
    private final JsonNode spec;
    private final Predicate<JsonNode> attempt;
    private long dueNanos;
    private int failures;
    private boolean passing;

    Probe(JsonNode spec, Predicate<JsonNode> attempt) {
        this.spec = spec;
        this.attempt = attempt;
        passing = spec.isMissingNode();
        dueNanos = after("initialDelaySeconds");
    }

    /** Tries it if that is due. */
    boolean passes() {
        if (!spec.isMissingNode() && System.nanoTime() - dueNanos >= 0) {
            dueNanos = after("periodSeconds");
            failures = attempt.test(spec) ? 0 : failures + 1;
            passing = failures == 0 || (passing && !failed());
        }
        return passing;
    }

    boolean failed() {
        return failures >= spec.path("failureThreshold").asInt(1);
    }

    private long after(String field) {
        return System.nanoTime() + TimeUnit.SECONDS.toNanos(spec.path(field).asLong());
    }
}
