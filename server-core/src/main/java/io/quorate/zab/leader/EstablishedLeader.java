package io.quorate.zab.leader;

import io.quorate.primary.Primary;
import io.quorate.replica.Cause;
import io.quorate.replica.ReplicaControl.Reconfiguration;
import io.quorate.replica.ReplicaControl.Transfer;
import io.quorate.txn.Slice;
import io.quorate.txn.WriteRequest;
import io.quorate.zab.comparison.Inquiry;
import io.quorate.zab.role.Requester;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The parts that a leader has only once a quorum has taken over its history, and the orders that it then takes. */
public final class EstablishedLeader {
    private final Broadcast broadcast;
    private final Reconfigurations reconfigurations;
    private final HandOver handOver;
    private final StepDownPolicy policy;
    private final Inquiry inquiry;

    EstablishedLeader(
            Broadcast broadcast,
            Reconfigurations reconfigurations,
            HandOver handOver,
            StepDownPolicy policy,
            Inquiry inquiry) {
        this.broadcast = broadcast;
        this.reconfigurations = reconfigurations;
        this.handOver = handOver;
        this.policy = policy;
        this.inquiry = inquiry;
    }

    /** Hands over to {@code successor}, or to the fittest follower. */
    public void handOver(@Nullable Long successor, Cause cause, String reason, Consumer<Transfer> done) {
        handOver.begin(successor, cause, reason, done);
    }

    /** The arguments are those of ZooKeeper's reconfig. */
    public void reconfigure(
            @Nullable String joining,
            @Nullable String leaving,
            @Nullable String newMembers,
            long fromVersion,
            Consumer<Reconfiguration> done) {
        broadcast.request(reconfigurations.order(joining, leaving, newMembers, fromVersion, done), Primary.SERVER);
    }

    Broadcast broadcast() {
        return broadcast;
    }

    Inquiry inquiry() {
        return inquiry;
    }

    void request(WriteRequest request, Requester from) {
        broadcast.request(request, from.id());
    }

    void syncRequest(Requester from) {
        broadcast.syncRequest(from);
    }

    void renewLeases(Requester from) {
        broadcast.renewLeases(from);
    }

    void revalidate(long session, int timeoutMillis, Requester from) {
        broadcast.revalidate(session, timeoutMillis, from);
    }

    void touch(long session, int timeoutMillis) {
        broadcast.touch(session, timeoutMillis);
    }

    void note(Slice note) {
        broadcast.note(note);
    }

    void progressed() {
        broadcast.advance();
        handOver.completeIfCaughtUp();
    }

    void tick() {
        if (policy.giveUpIfDiskIsHung()) {
            return;
        }
        broadcast.tick();
        if (handOver.isUnderWay()) {
            handOver.tick();
        } else {
            policy.considerHandOver();
        }
    }

    /** Answers the orders that the end of the role leaves open. */
    void abandonOrders() {
        reconfigurations.abandon();
        handOver.abandon();
    }
}
