package io.quorate.acceptance.history;

/** Something that a session saw. Times are from the test JVM's one monotonic clock. */
sealed interface Event {

    /** What is known of a request's fate. */
    enum Outcome {
        OK,
        /** A conditional write that was refused. */
        BAD_VERSION,
        /** It may have taken effect, or may yet. */
        UNKNOWN
    }

    /** One state of a register. Every write has a value of its own, so the value says which write made it. */
    record State(String key, String value, int version, long zxid) {}

    /**
     * A setData.
     *
     * @param expected the version that it was conditional on, or -1
     * @param result null unless the outcome is OK
     */
    record Write(String key, String value, int expected, long began, long ended, Outcome outcome, State result)
            implements Event {}

    /**
     * A getData that succeeded, and left a watch.
     *
     * @param synced whether a sync, which began at {@code began}, succeeded just before it
     */
    record Read(State state, boolean synced, long began, long ended) implements Event {}

    /** A watch fired. The zxid is -1 when the server did not give one. */
    record Notification(String key, long zxid) implements Event {}

    /** The state that the event revealed, or null. */
    default State revealed() {
        if (this instanceof Write write) {
            return write.result();
        }
        return this instanceof Read read ? read.state() : null;
    }
}
