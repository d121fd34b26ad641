package io.quorate.zab;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import io.quorate.replica.ReplicaEvent.Kind;
import io.quorate.replica.ReplicaStatus;
import io.quorate.replica.ReplicaStatus.State;
import io.quorate.txn.Txn;
import io.quorate.txn.WriteRequest;
import io.quorate.wire.OpCode;
import io.quorate.wire.WireWriter;
import io.quorate.wire.Zxid;
import io.quorate.zab.LoneReplica.Peer;
import io.quorate.zab.message.Dialect;
import io.quorate.zab.message.Hello;
import io.quorate.zab.message.LeaderMessage;
import io.quorate.zab.message.LeaderMessage.Commit;
import io.quorate.zab.message.LeaderMessage.CommitAndActivate;
import io.quorate.zab.message.LeaderMessage.HandOverTo;
import io.quorate.zab.message.LeaderMessage.Inform;
import io.quorate.zab.message.LeaderMessage.InformAndActivate;
import io.quorate.zab.message.LeaderMessage.LeaderInfo;
import io.quorate.zab.message.LeaderMessage.NewLeader;
import io.quorate.zab.message.LeaderMessage.Ping;
import io.quorate.zab.message.LeaderMessage.Proposal;
import io.quorate.zab.message.LeaderMessage.SyncAnswer;
import io.quorate.zab.message.LeaderMessage.SyncStart;
import io.quorate.zab.message.LeaderMessage.UpToDate;
import io.quorate.zab.message.LearnerMessage;
import io.quorate.zab.message.LearnerMessage.Ack;
import io.quorate.zab.message.LearnerMessage.AckEpoch;
import io.quorate.zab.message.LearnerMessage.LearnerInfo;
import io.quorate.zab.message.LearnerMessage.PingReply;
import io.quorate.zab.message.LearnerMessage.Request;
import io.quorate.zab.message.LearnerMessage.Revalidate;
import io.quorate.zab.message.LearnerMessage.SyncRequest;
import io.quorate.zab.message.LearnerMessage.Touch;
import io.quorate.zab.message.Notification;
import io.quorate.zab.message.SyncMode;
import io.quorate.zab.message.Vote;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

/**
 * Peers send well-formed messages in any order and with any numbers. That may cost links and roles, but must break no
 * invariant, since that would let one faulty node stop the others.
 */
class UnrulyPeerTest {
    private static final int SEEDS = Integer.getInteger("peer.seeds", 400);
    private static final int STEPS = 150;

    @Test
    void noPeerCanStopTheNode() {
        Set<Kind> seen = EnumSet.noneOf(Kind.class);
        for (int seed = 0; seed < SEEDS; seed++) {
            Crowd crowd = new Crowd(seed);
            assertThatCode(crowd::run).as("seed " + seed).doesNotThrowAnyException();
            crowd.node.events.forEach(event -> seen.add(event.kind()));
        }

        assertThat(seen)
                .as("how far the peers got")
                .contains(Kind.LEADING, Kind.FOLLOWING, Kind.HANDED_OVER, Kind.MEMBERSHIP_CHANGED);
    }

    /** Most of its numbers are the right ones, so that handshakes get far before they go wrong. */
    private static final class Crowd {
        final LoneReplica node = new LoneReplica(3);

        private final SplittableRandom random;
        private final List<Peer> voters = new ArrayList<>();
        private final List<Peer> learners = new ArrayList<>();
        private Peer leader;

        Crowd(int seed) {
            random = new SplittableRandom(seed);
            for (long id = 2; id <= 3; id++) {
                voters.add(node.connect(node.replica.acceptElection()).say(new Hello(id, "n" + id + ":3888")::write));
            }
        }

        void run() {
            for (int step = 0; step < STEPS; step++) {
                learners.removeIf(learner -> learner.closed);
                int choice = random.nextInt(10);
                if (choice == 0) {
                    node.pass(rarely() ? 12_000 : 100);
                } else if (choice == 1 || status().state() == State.LOOKING) {
                    vote();
                } else if (!node.quorumCalls.isEmpty()) {
                    lead(node.connect(node.quorumCalls.remove()));
                } else if (choice < 7 && leader != null && !leader.closed) {
                    leader.sayAsLeader(leaderMessage());
                } else if (choice == 9 || learners.isEmpty()) {
                    join();
                } else {
                    learners.get(random.nextInt(learners.size())).sayAsLearner(learnerMessage(), learnerMessage());
                }
            }
        }

        private void vote() {
            int voter = random.nextInt(2);
            ReplicaStatus.Ballot own = status().vote();
            Notification notification = random.nextBoolean()
                    ? new Notification(State.LEADING, new Vote(voter + 2, epoch(0), zxid(0)), own.round(), "", null)
                    : new Notification(
                            rarely() ? State.FOLLOWING : State.LOOKING,
                            new Vote(rarely() ? id() : 1, status().currentEpoch(), zxid(0)),
                            own.round() + (rarely() ? 1 : 0),
                            rarely() ? membership(zxid(0)) : "",
                            null);
            voters.get(voter).say(notification::write);
        }

        private void lead(Peer link) {
            leader = link;
            long epoch = epoch(1);
            link.sayAsLeader(new LeaderInfo(epoch, dialect(), null, false, null));
            if (random.nextInt(4) == 0) {
                link.sayImage(zxid(0));
            } else {
                SyncMode mode = random.nextBoolean() ? SyncMode.DIFF : SyncMode.TRUNC;
                link.sayAsLeader(new SyncStart(
                        mode, zxid(-random.nextInt(2)), status().active().text()));
            }
            while (random.nextInt(3) == 0) {
                link.sayAsLeader(leaderMessage());
            }
            link.sayAsLeader(new NewLeader(epoch, rarely() ? membership(zxid(0)) : ""));
            if (!rarely()) {
                link.sayAsLeader(new UpToDate());
            }
        }

        private LeaderMessage leaderMessage() {
            return switch (random.nextInt(16)) {
                case 0 -> new HandOverTo(id());
                case 1 -> new Ping(zxid(0));
                case 2 -> random.nextBoolean() ? new UpToDate() : new SyncAnswer();
                case 3 -> new CommitAndActivate(zxid(0), id());
                case 4 -> new InformAndActivate(txn(), id());
                case 5, 6 -> new Inform(txn());
                case 7, 8, 9 -> new Commit(zxid(0));
                default -> new Proposal(txn());
            };
        }

        private Txn txn() {
            boolean firstOfEpoch = Zxid.epoch(status().lastLoggedZxid()) < status().acceptedEpoch() && !rarely();
            long zxid = firstOfEpoch ? Zxid.of(status().acceptedEpoch(), 1) : zxid(1);
            WireWriter txn =
                    new WireWriter().writeLong(7).writeInt(1).writeLong(zxid).writeLong(0);
            if (rarely()) {
                txn.writeInt(OpCode.RECONFIG).writeString("/zookeeper/config").writeString(membership(zxid));
            } else {
                txn.writeInt(OpCode.CREATE_SESSION);
            }
            return new Txn(txn.writeInt(10_000).toByteArray());
        }

        private void join() {
            boolean leads = status().state() == State.LEADING;
            Peer learner = node.connect(leads ? node.replica.acceptQuorum() : node.replica.acceptObserver());
            learners.add(learner);
            learner.sayAsLearner(new LearnerInfo(
                    id(), leads == rarely(), epoch(0), 0, dialect(), !rarely(), null, false, false, false));
            if (!rarely()) {
                learner.sayAsLearner(new AckEpoch(rarely() ? epoch(0) : 1, zxid(-random.nextInt(3))));
            }
            if (!rarely()) {
                learner.sayAsLearner(new Ack(Zxid.of(status().currentEpoch(), 0)));
            }
        }

        private LearnerMessage learnerMessage() {
            return switch (random.nextInt(10)) {
                case 0 -> new PingReply(random.nextLong(100), List.of(new Touch(id(), 10_000)));
                case 1 -> new Revalidate(id(), 10_000);
                case 2 -> new SyncRequest(new WriteRequest(id(), 1, OpCode.SYNC, new byte[0], List.of()));
                case 3 -> order();
                case 4, 5, 6 -> new Request(WriteRequest.createSession(id(), 10_000));
                default -> new Ack(zxid(0));
            };
        }

        /** An operator steps in too, so that the peers meet hand-overs and membership changes. */
        private LearnerMessage order() {
            if (random.nextBoolean()) {
                node.replica.transferLeadership(null, result -> {});
            } else {
                node.replica.reconfigure(null, null, members().replace('\n', ','), -1, result -> {});
            }
            return new LearnerMessage.Unknown(0x7777);
        }

        private String membership(long version) {
            return members() + "version=" + Long.toHexString(version);
        }

        private String members() {
            StringBuilder lines = new StringBuilder();
            for (int id = 1; id <= 4; id++) {
                String role = random.nextInt(4) == 0 ? "observer" : "participant";
                lines.append(rarely() ? "" : "server." + id + "=n" + id + ":2888:3888:" + role + ";2181\n");
            }
            return lines.toString();
        }

        private long zxid(int offset) {
            return rarely() ? Zxid.of(epoch(0), random.nextInt(-1, 4)) : status().lastLoggedZxid() + offset;
        }

        private long epoch(int offset) {
            return status().acceptedEpoch() + (rarely() ? random.nextInt(-2, 3) : offset);
        }

        private long id() {
            return random.nextLong(1, 5);
        }

        private Dialect dialect() {
            return random.nextBoolean() ? Dialect.APACHE : Dialect.QUORATE;
        }

        private boolean rarely() {
            return random.nextInt(8) == 0;
        }

        private ReplicaStatus status() {
            return node.replica.status();
        }
    }
}
