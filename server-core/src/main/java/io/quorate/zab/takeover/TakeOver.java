package io.quorate.zab.takeover;

import io.quorate.host.Loop;
import io.quorate.replica.Cause;
import io.quorate.replica.ReplicaEvent.Kind;
import io.quorate.replica.ReplicaSettings;
import io.quorate.replica.TakeOverStatus;
import io.quorate.zab.message.Notification;
import io.quorate.zab.message.Stance;
import io.quorate.zab.message.Stance.Doubt;
import io.quorate.zab.message.Vote;
import io.quorate.zab.state.Memberships;
import io.quorate.zab.state.Reporter;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a node knows, from one role to the next, about replacing a silent leader early. */
public final class TakeOver {
    private static final long NEVER = Long.MIN_VALUE / 2;

    /** A leader that is back within this time, or three thresholds, need not have been replaced. */
    private static final long BRIEF_SILENCE_MILLIS = 1_000;

    /** A leader that this node has left, and has not heard from since. */
    private record Deposed(long id, long silentSince) {}

    private final ReplicaSettings settings;
    private final Loop loop;
    private final Memberships memberships;
    private final Reporter reporter;
    private final Threshold threshold;
    private final OwnPauses pauses;
    private final Witnesses witnesses = new Witnesses();

    private Doubt doubt = Doubt.NONE;
    private @Nullable Deposed deposed;
    private long lastMissedAt = NEVER;
    private boolean leadsReluctantly;

    public TakeOver(ReplicaSettings settings, Loop loop, Memberships memberships, Reporter reporter) {
        this.settings = settings;
        this.loop = loop;
        this.memberships = memberships;
        this.reporter = reporter;
        threshold = new Threshold(loop, settings.takeOverMillis(), settings.syncMillis());
        pauses = new OwnPauses(settings.pulseMillis(), 2L * settings.takeOverMillis());
    }

    public Threshold threshold() {
        return threshold;
    }

    /** What this node tells the others with each notification. */
    public Stance stance() {
        return new Stance(doubt, pauses.keepComing());
    }

    /** This node has begun to serve. */
    public void serving() {
        pauses.startedUp();
    }

    /** Returns whether the stance has changed. */
    public boolean pulse() {
        boolean before = pauses.keepComing();
        pauses.pulse(loop.nowMillis());
        if (pauses.keepComing() && !before) {
            reporter.report(
                    Kind.KEEPS_PAUSING,
                    null,
                    Cause.KEEPS_PAUSING,
                    "it has paused %d times in %d minutes, and will lead only if no other node can"
                            .formatted(OwnPauses.TOO_MANY, OwnPauses.MEMORY_MILLIS / 60_000));
        }
        return pauses.keepComing() != before;
    }

    /** Returns whether that is news. */
    public boolean doubt(Doubt present) {
        boolean news = doubt != present;
        doubt = present;
        return news;
    }

    /** A joiner may speak before this node learns that it is a member, so strangers are noted too. */
    public void heard(long member, Notification theirs) {
        witnesses.heard(member, theirs);
        if (!memberships.isMember(member)) {
            return;
        }
        if (theirs.missesItsLeader()) {
            lastMissedAt = loop.nowMillis();
        }
        Deposed last = deposed;
        if (last != null && last.id == member) {
            deposed = null;
            backOffIfBrief(member, loop.nowMillis() - last.silentSince);
        }
    }

    private void backOffIfBrief(long leader, long silenceMillis) {
        if (silenceMillis <= Math.max(BRIEF_SILENCE_MILLIS, 3 * threshold.millis())) {
            threshold.backOff(silenceMillis);
            reporter.report(
                    Kind.TAKE_OVER_NEEDLESS,
                    leader,
                    Cause.NONE,
                    "it was back after %d ms, so the next leader is given %d ms"
                            .formatted(silenceMillis, threshold.millis()),
                    silenceMillis);
        }
    }

    /** A leader that comes back on a new link has restarted, or was cut off for good reason to replace it. */
    public void disconnected(long member) {
        witnesses.disconnected(member);
        witnesses.forgetAbsent(node -> !memberships.isMember(node));
        if (isMissing(member)) {
            deposed = null;
        }
    }

    /** Whether this node and the others that have missed the leader could elect another. */
    public boolean quorumHasMissed(Vote leader) {
        return doubt == Doubt.MISSED
                && memberships.isQuorum(others(leader.candidate())
                        .filter(voter -> voter == settings.id() || witnesses.misses(voter, leader))
                        .toList());
    }

    /** This node is leaving its leader, for which it has waited this long. */
    public void depose(long leader, long waitedMillis) {
        deposed = new Deposed(leader, loop.nowMillis() - waitedMillis);
        lastMissedAt = loop.nowMillis();
    }

    /** Whether this is the leader that was just given up for its silence, so that no election should wait for it. */
    public boolean isMissing(long voter) {
        return deposed != null && deposed.id == voter;
    }

    /**
     * How much longer than their timeouts a new leader must keep sessions. A member without leases goes on answering its
     * clients until it has missed the old leader for all of syncLimit, which after a take-over is still to come.
     */
    public long expiryDelayMillis() {
        boolean afterTakeOver = loop.nowMillis() - lastMissedAt < settings.syncMillis();
        boolean allKeepLeases = memberships.active().members().keySet().stream().allMatch(this::isAble);
        return afterTakeOver && !allKeepLeases ? settings.syncMillis() : 0;
    }

    /**
     * Whether an election should pass this candidate over for an equal one. Every voter must rank the candidates alike,
     * so none is passed over while some voter knows nothing of pauses.
     */
    public boolean isLastResort(long candidate) {
        return keepsPausing(candidate) && memberships.voters().stream().allMatch(this::isAble);
    }

    public boolean keepsPausing(long member) {
        return member == settings.id() ? pauses.keepComing() : witnesses.keepsPausing(member);
    }

    /** Notes how an election ended. */
    public void elected(long winner) {
        leadsReluctantly = winner == settings.id() && pauses.keepComing();
    }

    /** True once after this node, which keeps pausing, had to win an election because its history was the longest. */
    public boolean takeReluctance() {
        boolean reluctant = leadsReluctantly;
        leadsReluctantly = false;
        return reluctant;
    }

    public TakeOverStatus status(@Nullable Long leader) {
        if (leader == null || settings.standalone()) {
            return new TakeOverStatus(false, settings.syncMillis(), List.of(), pauses.keepComing());
        }
        List<Long> unable = others(leader)
                .filter(voter -> !isAble(voter) || (voter != settings.id() && !witnesses.isConnected(voter)))
                .toList();
        boolean fast = threshold.millis() < settings.silenceMillis()
                && memberships.isQuorum(
                        others(leader).filter(voter -> !unable.contains(voter)).toList());
        return new TakeOverStatus(fast, fast ? threshold.millis() : settings.syncMillis(), unable, pauses.keepComing());
    }

    private Stream<Long> others(long leader) {
        return memberships.voters().stream().filter(voter -> voter != leader);
    }

    private boolean isAble(long member) {
        return member == settings.id() || witnesses.isAble(member);
    }
}
