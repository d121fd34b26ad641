package io.quorate.zab.master;

import io.quorate.host.Link;
import io.quorate.host.LinkCause;
import io.quorate.host.LinkHandler;
import io.quorate.invariant.Invariant;
import io.quorate.replica.Cause;
import io.quorate.replica.ReplicaEvent.Kind;
import io.quorate.replica.ReplicaSettings;
import io.quorate.replica.ReplicaStatus.Learner;
import io.quorate.txn.Slice;
import io.quorate.txn.Txn;
import io.quorate.wire.Zxid;
import io.quorate.zab.comparison.ComparisonMessage;
import io.quorate.zab.message.Dialect;
import io.quorate.zab.message.LeaderMessage;
import io.quorate.zab.message.LeaderMessage.HandOverTo;
import io.quorate.zab.message.LeaderMessage.LeaderInfo;
import io.quorate.zab.message.LeaderMessage.Ping;
import io.quorate.zab.message.LeaderMessage.Revalidated;
import io.quorate.zab.message.LeaderMessage.SyncAnswer;
import io.quorate.zab.message.LeaderMessage.UpToDate;
import io.quorate.zab.message.LearnerMessage;
import io.quorate.zab.message.LearnerMessage.Ack;
import io.quorate.zab.message.LearnerMessage.AckEpoch;
import io.quorate.zab.message.LearnerMessage.LearnerInfo;
import io.quorate.zab.message.LearnerMessage.PingReply;
import io.quorate.zab.message.PacketReader;
import io.quorate.zab.message.PacketWriter;
import io.quorate.zab.role.Requester;
import io.quorate.zab.role.Term;
import io.quorate.zab.state.Reporter;
import org.jspecify.annotations.Nullable;

/** The master's end of one learner's link: it takes the learner through the handshake, and watches that it keeps up. */
public final class LearnerLink implements LinkHandler, Requester {
    private static final int MAX_INTRODUCTION_BYTES = 4096;
    private static final long LINGER_MILLIS = 1_000;

    /** The leader, or an observer master. */
    public interface Master extends ClientTraffic {
        /** Only the leader has proposals to send. An observer master passes on what is committed. */
        boolean isLeader();

        void introduced(LearnerLink learner);

        void ackedEpoch(LearnerLink learner, AckEpoch ack);

        /** The learner holds the history and the epoch durably. */
        void synchronised(LearnerLink learner);

        /** A learner has acknowledged more proposals, or answered a ping. */
        void progressed();

        void compared(LearnerLink learner, ComparisonMessage message);

        default void feeds(LearnerLink learner, LearnerMessage.Observers observers) {}

        /** The link has been closed, other than by the end of the role. */
        void lost(LearnerLink learner);
    }

    private final Master master;
    private final ReplicaSettings settings;
    private final Term term;
    private final Reporter reporter;
    private final LearnerClock clock;
    private final PacketReader reader = new PacketReader();
    private LearnerStage stage = LearnerStage.CONNECTED;

    // Each is set on entering a stage. The transfer lasts until LIVE, when the sender takes its place.
    private @Nullable Link link;
    private @Nullable PacketWriter writer;
    private @Nullable LearnerInfo info;
    private long offeredEpoch;
    private long claimedZxid;
    private @Nullable HistoryTransfer transfer;
    private @Nullable BroadcastSender sender;

    private long acked;
    private long pingAnswered;
    private boolean toldOfSuccessor;
    private boolean outrun;

    LearnerLink(Master master, ReplicaSettings settings, Term term, Reporter reporter) {
        this.master = master;
        this.settings = settings;
        this.term = term;
        this.reporter = reporter;
        clock = new LearnerClock(settings, term);
    }

    @Override
    public void opened(Link opened) {
        link = opened;
        writer = new PacketWriter(opened);
        clock.enteredStage();
    }

    @Override
    public int received(byte[] bytes, int from, int to) {
        clock.heard();
        long ackedBefore = acked;
        long answeredBefore = pingAnswered;
        int at = from;
        while (isListening()
                && reader.scan(
                        bytes,
                        at,
                        to,
                        stage == LearnerStage.CONNECTED ? MAX_INTRODUCTION_BYTES : settings.maxPacketBytes())) {
            at = reader.end();
            if (stage == LearnerStage.LIVE) {
                handleLive(reader.fromLearner());
            } else {
                shakeHands(reader.fromLearner());
            }
        }
        if (isListening() && (acked != ackedBefore || pingAnswered != answeredBefore)) {
            master.progressed();
        }
        return isListening() ? at : to;
    }

    private boolean isListening() {
        return stage != LearnerStage.CLOSED && !term.hasEnded();
    }

    private void shakeHands(LearnerMessage message) {
        if (stage == LearnerStage.CONNECTED && message instanceof LearnerInfo introduction) {
            info = introduction;
            enter(LearnerStage.INTRODUCED);
            master.introduced(this);
        } else if (stage == LearnerStage.OFFERED_EPOCH && message instanceof AckEpoch ack) {
            claimedZxid = ack.lastZxid();
            enter(LearnerStage.ACKED_EPOCH);
            master.ackedEpoch(this, ack);
        } else if (stage == LearnerStage.SYNCHRONISING && message instanceof Ack ack) {
            // Any other ACK shows progress. Quorate sends them as data arrives.
            // Older Apache releases send them for proposals.
            clock.progressed();
            if (ack.zxid() == Zxid.of(offeredEpoch, 0) && transfer().isSent()) {
                acked = transfer().lastZxid();
                transfer().reportFinished();
                enter(LearnerStage.SYNCHRONISED);
                master.synchronised(this);
            }
        } else if (stage != LearnerStage.SYNCHRONISED) {
            throw reader.outOfTurn();
        }
    }

    private void handleLive(LearnerMessage message) {
        if (message instanceof Ack ack) {
            acknowledged(ack.zxid());
        } else if (message instanceof LearnerMessage.Compare compare) {
            master.compared(this, compare.message());
        } else if (message instanceof LearnerMessage.Observers observers) {
            master.feeds(this, observers);
        } else {
            if (message instanceof PingReply reply) {
                pingAnswered = Math.max(pingAnswered, reply.sequence());
            }
            master.passOn(message, this);
        }
    }

    /** Learners log in order, so an ACK covers all that came before it on the link. A counter of 0 answers UPTODATE. */
    private void acknowledged(long zxid) {
        if (zxid > acked && Zxid.counter(zxid) != 0) {
            sender().acknowledged(zxid);
            acked = zxid;
        }
    }

    void offerEpoch(LeaderInfo offer) {
        enter(LearnerStage.OFFERED_EPOCH);
        offeredEpoch = offer.epoch();
        writer().toLearner(offer);
    }

    void synchronise(HistoryTransfer plan) {
        Invariant.check(
                plan.epoch() == offeredEpoch,
                "a learner is sent the history of the epoch that it promised",
                plan.epoch(),
                offeredEpoch);
        enter(LearnerStage.SYNCHRONISING);
        transfer = plan;
        plan.start();
    }

    /** Sends UPTODATE, then what was committed meanwhile, then the proposals in flight. */
    void goLive(BroadcastSender live, long leader) {
        enter(LearnerStage.LIVE);
        writer().toLearner(new UpToDate());
        sender = live;
        live.start(transfer().committedMeanwhile(), leader);
        transfer = null;
    }

    void proposed(Txn txn) {
        if (sender != null) {
            sender.proposed(txn);
        }
    }

    /** {@code leader} is the node that leads from this commit on, which only a reconfig can change. */
    void committed(Txn txn, long leader) {
        if (sender != null) {
            sender.committed(txn, leader);
            toldOfSuccessor |= leader != settings.id() && master.isLeader();
        } else if (transfer != null) {
            transfer.committed(txn);
        }
    }

    /** Ends a run of commits. */
    void flushCommits() {
        if (sender != null) {
            sender.flushCommits();
        }
    }

    /** A ping may follow NEWLEADER, but must not fall into an image. */
    void ping(long sequence) {
        if (sender != null || (transfer != null && transfer.isSent())) {
            writer().toLearner(new Ping(sequence));
        }
    }

    /** Sends a message behind all that has been committed. A learner that has gone since it asked is sent nothing. */
    public void tell(LeaderMessage message) {
        Invariant.check(
                stage == LearnerStage.LIVE || stage == LearnerStage.CLOSED,
                "only the handshake is sent before UPTODATE");
        if (sender != null) {
            sender.flushCommits();
            writer().toLearner(message);
            toldOfSuccessor |= message instanceof HandOverTo;
        }
    }

    @Override
    public void syncAnswered() {
        tell(new SyncAnswer());
    }

    @Override
    public void hear(Slice note) {
        if (dialect().takesNotes()) {
            tell(new LeaderMessage.Note(note));
        }
    }

    @Override
    public void leasesRenewed() {
        tell(new LeaderMessage.LeasesRenewed());
    }

    @Override
    public void revalidated(long session, boolean alive) {
        tell(new Revalidated(session, alive));
    }

    @Override
    public void drained() {
        if (transfer != null && !transfer.isSent()) {
            clock.progressed();
            transfer.sendMore();
        }
    }

    long backlogBytes() {
        return link == null || stage == LearnerStage.CLOSED ? 0 : link.backlogBytes();
    }

    boolean overflows() {
        return sender != null ? sender.overflows() : transfer != null && transfer.overflows();
    }

    /** Drops a learner that is silent, slow or too far behind. */
    void checkDeadlines() {
        long backlogBytes = backlogBytes();
        LearnerClock.Lapse lapse = sender != null
                ? clock.checkLive(sender, backlogBytes)
                : clock.checkJoining(stage == LearnerStage.SYNCHRONISING, transfer, backlogBytes);
        if (lapse != null) {
            outrun = sender == null && lapse.cause() == Cause.FELL_BEHIND;
            drop(lapse.kind(), lapse.cause(), lapse.reason());
        }
    }

    @Override
    public void closed(LinkCause cause, String reason) {
        lose(() -> reporter.linkFailed(Kind.LINK_LOST, id(), cause, reason, silentMillis()));
    }

    public void drop(Kind kind, Cause cause, String reason) {
        lose(() -> reporter.report(kind, id(), cause, reason, silentMillis()));
    }

    private void lose(Runnable report) {
        if (stage != LearnerStage.CLOSED) {
            if (isIntroduced()) {
                report.run();
            }
            close();
            master.lost(this);
        }
    }

    /** Closes the link without telling the master. */
    void close() {
        stage = LearnerStage.CLOSED;
        if (transfer != null) {
            transfer.close();
        }
        transfer = null;
        sender = null;
        if (link != null && toldOfSuccessor) {
            // Closing on unread input resets the link, which could cost the learner the name of the successor.
            term.closeAfter(LINGER_MILLIS, link);
        } else if (link != null && link.backlogBytes() > Link.LARGE_OUTPUT_BYTES) {
            // Its memory is counted no longer, so it must not linger.
            link.abort();
        } else if (link != null) {
            link.close();
        }
    }

    private void enter(LearnerStage next) {
        Invariant.check(stage.leadsTo(next), "a learner passes through each stage in turn");
        stage = next;
        clock.enteredStage();
    }

    Learner status(long committed, boolean observer) {
        long has = sender != null && !sender.sendsProposals() ? sender.sent() : Math.max(acked, 0);
        long lag = Zxid.epoch(has) == Zxid.epoch(committed) ? committed - has : Zxid.counter(committed);
        double progress = sender != null ? 1 : transfer != null ? transfer.progress() : 0;
        return new Learner(
                id(),
                link().remoteAddress().getHostString(),
                observer,
                dialect() == Dialect.QUORATE,
                isLive(),
                has,
                has >= committed ? 0 : lag,
                link().backlogBytes(),
                progress,
                ackMillis(),
                silentMillis());
    }

    @Override
    public long id() {
        return info().id();
    }

    public LearnerInfo info() {
        return Invariant.present(info, "a learner is known only once it has introduced itself");
    }

    public Dialect dialect() {
        return info().dialect();
    }

    public LearnerStage stage() {
        return stage;
    }

    public boolean isIntroduced() {
        return info != null;
    }

    public boolean isLive() {
        return stage == LearnerStage.LIVE;
    }

    /** Whether it is live and is sent proposals to acknowledge. */
    public boolean votes() {
        return sender != null && sender.sendsProposals();
    }

    /** Whether it was dropped because more was written during its synchronisation than could be kept. */
    boolean wasOutrun() {
        return outrun;
    }

    boolean isReceivingImage() {
        return transfer != null && transfer.isImage() && !transfer.isSent();
    }

    /** Where its ACKEPOCH said that its log ends. */
    long claimedZxid() {
        return claimedZxid;
    }

    /** The zxid up to which the learner has this node's history on disk. */
    public long acked() {
        return acked;
    }

    /** Its recent time from a proposal to the acknowledgement. */
    public long ackMillis() {
        return sender == null ? 0 : sender.ackMillis();
    }

    public long silentMillis() {
        return clock.silentMillis();
    }

    public long progressedAt() {
        return clock.progressedAt();
    }

    /** Called while this learner waits for other learners, which are still making progress. */
    void excuseUntil(long progressOfOthersAt) {
        clock.excuseUntil(progressOfOthersAt);
    }

    /** The highest ping that it has echoed. */
    public long pingAnswered() {
        return pingAnswered;
    }

    Link link() {
        return Invariant.present(link, "a link is used only once it has opened");
    }

    private PacketWriter writer() {
        return Invariant.present(writer, "a link is written to only once it has opened");
    }

    private BroadcastSender sender() {
        return Invariant.present(sender, "a live learner has a sender");
    }

    private HistoryTransfer transfer() {
        return Invariant.present(transfer, "a learner that is being synchronised has a transfer");
    }
}
