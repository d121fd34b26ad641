package io.quorate.replica;

import io.quorate.tree.DataTree;
import io.quorate.wire.ErrorCode;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What a node's owner may ask of its replica, on the replica thread. Every callback comes within a bounded time. */
public interface ReplicaControl {
    /**
     * How a hand-over ended.
     *
     * @param leader who serves as leader now, if anyone does
     */
    record Transfer(Outcome outcome, @Nullable Long leader, String detail) {
        /** {@code REFUSED} changed nothing; {@code ELECTED} means that an election had to pick the successor. */
        public enum Outcome {
            TRANSFERRED,
            ELECTED,
            REFUSED,
            FAILED
        }
    }

    /**
     * How a membership change ended.
     *
     * @param error null if leadership was lost first, so that the outcome is unknown
     */
    record Reconfiguration(@Nullable ErrorCode error, String detail) {}

    ReplicaStatus status();

    /** The committed state. A synchronisation may replace the object. */
    DataTree tree();

    /** Sets the text that peers show for this node in {@link ReplicaStatus#advertisements}; at most 1024 characters. */
    void advertise(String text);

    /** On the leader: hands over to {@code successor}, or to the fittest follower. */
    void transferLeadership(@Nullable Long successor, Consumer<Transfer> done);

    /** On the leader: the arguments of ZooKeeper's reconfig, with a super user's authority. */
    void reconfigure(
            @Nullable String joining,
            @Nullable String leaving,
            @Nullable String newMembers,
            long fromVersion,
            Consumer<Reconfiguration> done);

    /** Before a stop: hands over if this node leads, and runs {@code done} once it follows or has given up. */
    void retire(Runnable done);

    /**
     * Has the clients given Apache's session passwords, and keys none for this long or until the leader changes. Returns
     * false, having done nothing, unless this node leads.
     */
    boolean unkeyPasswords(long millis);
}
