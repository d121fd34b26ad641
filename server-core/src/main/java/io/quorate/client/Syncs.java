package io.quorate.client;

import java.util.ArrayDeque;

/** The syncs at the leader, whose answers name none of them and come in order. */
final class Syncs {
    private record Entry(Pipeline pipeline, Request request) {}

    private final ArrayDeque<Entry> unanswered = new ArrayDeque<>();

    void sent(Pipeline pipeline, Request request) {
        unanswered.add(new Entry(pipeline, request));
    }

    void answerOldest() {
        Entry oldest = unanswered.remove();
        oldest.request.synced = true;
        oldest.pipeline.advance();
    }

    /** Their leader is gone. Asking the next one again is harmless. */
    void recall() {
        unanswered.forEach(entry -> entry.request.sent = false);
        unanswered.clear();
    }
}
