package io.quorate.zab.message;

import io.quorate.txn.Slice;
import io.quorate.txn.WriteRequest;
import io.quorate.zab.comparison.ComparisonMessage;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** What a follower or observer sends to its leader, or to its observer master. */
public sealed interface LearnerMessage {
    /**
     * FOLLOWERINFO or OBSERVERINFO, the paper's CEPOCH, with which a learner introduces itself. Apache sends none of
     * the fields after the dialect.
     *
     * @param mayEstablish false if it may have lost history that the leader lacks, and so must not be part of the quorum
     *     that establishes the leader
     * @param bound whether it holds history of {@code cluster}, which another cluster's must not replace
     * @param keysPasswords whether it hands out and checks session passwords as the cluster's state says
     */
    record LearnerInfo(
            long id,
            boolean observer,
            long acceptedEpoch,
            long configVersion,
            Dialect dialect,
            boolean mayEstablish,
            @Nullable UUID cluster,
            boolean bound,
            boolean comparesTrees,
            boolean keysPasswords)
            implements LearnerMessage {
        public @Nullable UUID boundCluster() {
            return bound ? cluster : null;
        }
    }

    /**
     * ACKEPOCH: the learner has stored its promise, and says how far its history goes.
     *
     * @param currentEpoch {@link #PROMISED_BEFORE} if this is no new promise
     * @param lastZxid {@link #NEEDS_IMAGE} to ask for a SNAP
     */
    record AckEpoch(long currentEpoch, long lastZxid) implements LearnerMessage {
        public static final long PROMISED_BEFORE = -1;

        /** No leader can continue a log from this zxid, so Apache too answers it with an image. */
        public static final long NEEDS_IMAGE = -1;

        /** A promise made earlier may have gone to another would-be leader of the same epoch. */
        public boolean isNewPromise() {
            return currentEpoch >= 0;
        }
    }

    /** The learner has everything up to this zxid on disk. With a counter of 0 it answers NEWLEADER or UPTODATE. */
    record Ack(long zxid) implements LearnerMessage {}

    /** Echoes a ping, with sessions that were active since the last one. */
    record PingReply(long sequence, List<Touch> touches) implements LearnerMessage {
        /** How many touches leave a packet well within the size that peers accept. */
        public static int maxTouches(int maxPacketBytes) {
            return Math.max(1, maxPacketBytes / 2 / (Long.BYTES + Integer.BYTES));
        }
    }

    /** A sign of life of one session. */
    record Touch(long session, int timeoutMillis) {}

    /** A client has brought its session to this learner, which asks whether the session is alive. */
    record Revalidate(long session, int timeoutMillis) implements LearnerMessage {}

    /** A client's write. */
    record Request(WriteRequest request) implements LearnerMessage {}

    /** A client's sync request, which travels as a REQUEST but makes no transaction. */
    record SyncRequest(WriteRequest request) implements LearnerMessage {}

    /** Only to a leader that has said that it compares trees. */
    record Compare(ComparisonMessage message) implements LearnerMessage {}

    /** Between Quorate nodes only: see {@link io.quorate.replica.Upstream#renewLeases}. */
    record RenewLeases() implements LearnerMessage {}

    /** Between Quorate nodes only: see {@link io.quorate.replica.Upstream#tellOtherNodes}. */
    record Note(Slice bytes) implements LearnerMessage {}

    /** Between Quorate nodes only: the ids of an observer master's observers, by whether they key passwords. */
    record Observers(List<Long> keying, List<Long> foreign) implements LearnerMessage {
        public static final Observers NONE = new Observers(List.of(), List.of());
    }

    /** A packet of a later release. Once a link is past its handshake it is skipped, as Apache skips it. */
    record Unknown(int type) implements LearnerMessage {}
}
