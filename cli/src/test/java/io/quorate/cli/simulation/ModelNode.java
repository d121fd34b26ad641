package io.quorate.cli.simulation;

import io.quorate.agent.api.Contact;
import io.quorate.membership.Member;
import java.util.List;
import java.util.stream.LongStream;

/** One server as it really is, whatever an operator is shown. */
final class ModelNode {
    /** What a node runs. */
    record Software(boolean quorate, String version) {}

    final long id;

    /** Whether an Apache server takes a mark. Without one, nothing tells its processes apart. */
    final boolean markable;

    Software software;

    /** Counts the processes that it has had. */
    int process = 1;

    boolean listening = true;
    boolean synced = true;
    boolean paused;
    long startedMillis;
    long joinedMillis;
    long mark;
    long received = 500;

    /** How the operators' connections fail for now, though the node itself is unharmed. */
    Contact blip;

    /** The orders that have yet to stop it. */
    int pendingStops;

    /** Whether it is out because it was ordered to stop. */
    boolean outByOrder;

    long outSinceMillis;
    /** When a drain evicted its pod, if that has yet to stop it. */
    long evictedMillis = Long.MAX_VALUE;
    /** Whether its pod was taken away, by an order or a drain, and no new one has caught up. */
    boolean takenAway;

    /** Rises with each stop, which cancels a start that was under way. */
    int stops;

    ModelNode(long id, Software software, boolean markable) {
        this.id = id;
        this.software = software;
        this.markable = markable;
    }

    boolean able() {
        return listening && synced && !paused;
    }

    Member member() {
        return MEMBERS.get((int) id);
    }

    private static final List<Member> MEMBERS = LongStream.range(0, 10)
            .mapToObj(id -> Member.parse(id, "zk-" + id + ".test:2888:3888;zk-" + id + ".test:2181"))
            .toList();

    @Override
    public String toString() {
        return "node " + id;
    }
}
