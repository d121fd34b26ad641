package io.quorate.zab;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.quorate.host.LinkCause;
import io.quorate.membership.Membership;
import io.quorate.membership.MembershipChange;
import io.quorate.replica.ReplicaStatus.State;
import io.quorate.replica.RestartNeededException;
import io.quorate.replica.Room;
import io.quorate.replica.Tuning;
import io.quorate.txn.Txn;
import io.quorate.wire.OpCode;
import io.quorate.wire.WireWriter;
import io.quorate.wire.Zxid;
import io.quorate.zab.LoneReplica.Peer;
import io.quorate.zab.message.Dialect;
import io.quorate.zab.message.Hello;
import io.quorate.zab.message.LeaderMessage.CommitAndActivate;
import io.quorate.zab.message.LeaderMessage.InformAndActivate;
import io.quorate.zab.message.LeaderMessage.LeaderInfo;
import io.quorate.zab.message.LeaderMessage.NewLeader;
import io.quorate.zab.message.LeaderMessage.Proposal;
import io.quorate.zab.message.LeaderMessage.SyncStart;
import io.quorate.zab.message.LeaderMessage.UpToDate;
import io.quorate.zab.message.LearnerMessage.Ack;
import io.quorate.zab.message.LearnerMessage.AckEpoch;
import io.quorate.zab.message.LearnerMessage.LearnerInfo;
import io.quorate.zab.message.Notification;
import io.quorate.zab.message.SyncMode;
import io.quorate.zab.message.Vote;
import org.junit.jupiter.api.Test;

/** Node 1 as a learner of node 3, which speaks as Apache does, in epoch 2. */
class ApacheLeaderTest {
    private static final long EPOCH = Zxid.of(2, 0);
    private static final Membership THREE = LoneReplica.members(3);

    @Test
    void anObserverThatMissesAReconfigWhileItSyncsIsToldTheRealLeader() {
        LoneReplica node = new LoneReplica(THREE);
        Peer leader = follow(node);
        Peer observer = introduceObserver(node);
        Membership next = MembershipChange.apply(THREE, "server.5=n5:2888:3888:observer;2181", null, null);
        leader.sayAsLeader(new Proposal(reconfig(next)), new CommitAndActivate(EPOCH + 1, 3));
        observer.sayAsLearner(new Ack(EPOCH));

        assertThat(observer.heard(InformAndActivate.class))
                .extracting(InformAndActivate::leader)
                .containsExactly(3L);
    }

    @Test
    void anImageFromBeyondTheLeadersEpochIsRefused() {
        LoneReplica node = new LoneReplica(THREE);
        Peer leader = offerEpoch(node).sayImage(Zxid.of(9, 1)).sayAsLeader(new NewLeader(2, ""));

        assertThat(leader.closed).isTrue();
        assertThat(node.replica.lastLoggedZxid()).isZero();
    }

    @Test
    void aNodeThatLetGoOfItsTreeForAnImageReadsItsFilesAgainBeforeItLeads() {
        LoneReplica node = new LoneReplica(THREE, new Tuning(1024, 512, 1 << 20, 1, new Room(1, 1024, 1024), 1 << 30));
        offerEpoch(node).sayImage(Zxid.of(1, 5)).hangUp(LinkCause.RESET);

        assertThatThrownBy(() -> {
                    for (long voter = 2; voter <= 3; voter++) {
                        Hello hello = new Hello(voter, "n" + voter + ":3888");
                        node.connect(node.replica.acceptElection()).say(out -> {
                            hello.write(out);
                            new Notification(State.LOOKING, new Vote(1, 1, 0), 9, "", null).write(out);
                        });
                    }
                    node.pass(1000);
                })
                .isInstanceOf(RestartNeededException.class);
    }

    @Test
    void aDemotedNodeFeedsNoNewObservers() {
        LoneReplica node = new LoneReplica(THREE);
        Membership next = MembershipChange.apply(THREE, "server.1=n1:2888:3888:observer;2181", null, null);
        follow(node).sayAsLeader(new Proposal(reconfig(next)), new CommitAndActivate(EPOCH + 1, 3));
        assertThat(introduceObserver(node).closed).isTrue();
    }

    @Test
    void aNodeThatGainsItsVoteOnALiveLinkFeedsObservers() {
        LoneReplica node = new LoneReplica(MembershipChange.apply(THREE, "server.4=n4:2888:3888;2181", "1", null));
        Peer leader = follow(node);
        assertThat(introduceObserver(node).closed).isTrue();
        leader.sayAsLeader(new Proposal(reconfig(THREE)), new CommitAndActivate(EPOCH + 1, 3));
        assertThat(leader.closed).isFalse();
        assertThat(introduceObserver(node).closed).isFalse();
    }

    static Peer offerEpoch(LoneReplica node) {
        for (long voter = 2; voter <= 3; voter++) {
            Hello hello = new Hello(voter, "n" + voter + ":3888");
            State state = voter == 3 ? State.LEADING : State.FOLLOWING;
            node.connect(node.replica.acceptElection()).say(out -> {
                hello.write(out);
                new Notification(state, new Vote(3, 2, 0), 1, "", null).write(out);
            });
        }
        return node.connect(node.quorumCalls.remove())
                .sayAsLeader(new LeaderInfo(2, Dialect.APACHE, null, false, null));
    }

    static Peer follow(LoneReplica node) {
        return offerEpoch(node)
                .sayAsLeader(new SyncStart(SyncMode.DIFF, 0, ""), new NewLeader(2, ""))
                .sayAsLeader(new UpToDate());
    }

    /** Takes observer 9 as far as NEWLEADER. */
    private static Peer introduceObserver(LoneReplica node) {
        return node.connect(node.replica.acceptObserver())
                .sayAsLearner(new LearnerInfo(9, true, 0, 0, Dialect.APACHE, true, null, false, false, false))
                .sayAsLearner(new AckEpoch(0, 0));
    }

    /** The epoch's first transaction. */
    private static Txn reconfig(Membership next) {
        return new Txn(new WireWriter()
                .writeLong(7)
                .writeInt(1)
                .writeLong(EPOCH + 1)
                .writeLong(0)
                .writeInt(OpCode.RECONFIG)
                .writeString("/zookeeper/config")
                .writeBuffer(next.withVersion(EPOCH + 1).text().getBytes(UTF_8))
                .writeInt(-1)
                .toByteArray());
    }
}
