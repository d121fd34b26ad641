package io.quorate.zab.election;

import io.quorate.host.Dialer;
import io.quorate.host.LinkHandler;
import io.quorate.host.Loop;
import io.quorate.invariant.Invariant;
import io.quorate.membership.Membership;
import io.quorate.replica.Cause;
import io.quorate.replica.ReplicaEvent.Kind;
import io.quorate.replica.ReplicaSettings;
import io.quorate.replica.ReplicaStatus.State;
import io.quorate.replica.Room;
import io.quorate.zab.message.MembershipText;
import io.quorate.zab.message.Notification;
import io.quorate.zab.message.Notification.Extension;
import io.quorate.zab.message.Notification.HistoryStatus;
import io.quorate.zab.message.Stance.Doubt;
import io.quorate.zab.role.CurrentRole;
import io.quorate.zab.role.Role;
import io.quorate.zab.state.Memberships;
import io.quorate.zab.state.NodeLineage;
import io.quorate.zab.state.Reporter;
import io.quorate.zab.takeover.TakeOver;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;

/** A node's voice on the election port, in every role: it states the node's position, and screens what others say. */
public final class Election {
    private static final long REPEAT_MILLIS = 100;

    private record Answered(Notification question, long at) {}

    private final long id;
    private final CurrentRole current;
    private final Loop loop;
    private final NodeLineage lineage;
    private final Memberships memberships;
    private final TakeOver takeOver;
    private final Reporter reporter;
    private final ElectionLinks links;
    private final Advertisements advertisements;
    private final Map<Long, String> lastConfigs = new HashMap<>();
    private final Map<Long, Answered> answered = new HashMap<>();
    private long round;
    private Membership greeted;

    public Election(
            ReplicaSettings settings,
            CurrentRole current,
            Loop loop,
            Dialer dialer,
            NodeLineage lineage,
            Memberships memberships,
            TakeOver takeOver,
            Reporter reporter) {
        id = settings.id();
        this.current = current;
        this.loop = loop;
        this.lineage = lineage;
        this.memberships = memberships;
        this.takeOver = takeOver;
        this.reporter = reporter;
        links = new ElectionLinks(settings, loop, dialer, memberships, reporter, new Inbox());
        advertisements = new Advertisements(settings.id(), settings.tuning().room(), memberships);
        greeted = memberships.active();
    }

    /** The handler for a socket accepted on the election port. */
    public LinkHandler accept() {
        return links.accept();
    }

    public boolean isConnected(long peer) {
        return links.isConnected(peer);
    }

    /** Whether the peer is connected, or a first attempt to reach it is still under way. */
    boolean mayAnswer(long peer) {
        return links.mayAnswer(peer) && !takeOver.isMissing(peer);
    }

    /** Seeks fresh connections to the other voters, in case the present ones are half open. */
    public void redialVotersBut(long leader) {
        memberships.voters().stream()
                .filter(voter -> voter != leader && voter != id)
                .forEach(links::dial);
    }

    /** This node has begun to serve. */
    public void serving() {
        takeOver.serving();
        announce();
    }

    public void pulse() {
        if (takeOver.pulse()) {
            announce();
        }
        if (greeted.version() != memberships.active().version() && !isLooking()) {
            greetNewMembers();
        }
    }

    /** A change of members brings no election, in which they would have met. A take-over needs them to know each other. */
    private void greetNewMembers() {
        boolean changed = !greeted.sameMembers(memberships.active());
        greeted = memberships.active();
        if (changed && memberships.isMember(id)) {
            memberships.voters().stream()
                    .filter(voter -> voter != id && !links.isConnected(voter))
                    .forEach(links::dial);
            announce();
        }
    }

    void dial(long peer) {
        links.dial(peer);
    }

    /** The round only decides which votes are tallied together. It is not stored, and has nothing to do with epochs. */
    public long round() {
        return round;
    }

    void enterRound(long next) {
        round = next;
    }

    public Map<Long, String> advertisements() {
        return advertisements.texts();
    }

    /** This node's, and those of the members that have told theirs. */
    public Map<Long, Room> rooms() {
        return advertisements.rooms();
    }

    public void advertise(String text) {
        advertisements.setOwn(text);
        announce();
    }

    /** Tells every connected member where this node stands. */
    public void announce() {
        Notification position = position();
        for (long peer : links.peers()) {
            if (memberships.isMember(peer)) {
                links.send(peer, position);
            }
        }
    }

    void tell(long peer) {
        links.send(peer, position());
    }

    private Notification position() {
        Role role = current.role();
        Invariant.check(
                role.knowsHistoryIsOnDisk() || !role.vote().backsSomeone(),
                "no vote is cast before the history is on disk");
        Membership pending = memberships.pending();
        Extension extension = new Extension(
                historyStatus(role),
                lineage.candidacy(),
                lineage.boundCluster(),
                advertisements.all(),
                pending == null ? "" : pending.text(),
                takeOver.stance());
        return new Notification(role.state(), role.vote(), round, memberships.activeText(), extension);
    }

    private HistoryStatus historyStatus(Role role) {
        if (lineage.damage() != null || !role.knowsHistoryIsOnDisk()) {
            return HistoryStatus.END_UNKNOWN;
        }
        return lineage.isIntact() ? HistoryStatus.INTACT : HistoryStatus.MAYBE_LOST;
    }

    private boolean isForeign(Notification theirs) {
        Extension extension = theirs.extension();
        UUID cluster = extension == null ? null : extension.cluster();
        return theirs.state() == State.LOOKING ? lineage.isForeignCandidate(cluster) : lineage.isForeign(cluster);
    }

    private boolean isLooking() {
        return current.role().state() == State.LOOKING;
    }

    /** Takes from a notification what is not about the vote. */
    private void takeNews(long peer, Notification theirs) {
        if (isForeign(theirs)) {
            return;
        }
        Extension extension = theirs.extension();
        if (extension != null) {
            advertisements.collect(peer, extension.advertisements(), links::isConnected);
        } else {
            advertisements.forgetRoom(peer);
        }
        takeOver.heard(peer, theirs);
        if (memberships.isMember(peer)) {
            compareMembership(peer, theirs.config());
        }
    }

    /** Notifications carry committed memberships only, so a node between leaders takes on a newer one. */
    private void compareMembership(long peer, String text) {
        boolean news = !text.equals(lastConfigs.put(peer, text));
        if (text.equals(memberships.activeText()) || !(news || isLooking())) {
            return;
        }
        Membership theirs = MembershipText.parseOrNull(text);
        Membership ours = memberships.active();
        if (theirs == null) {
            return;
        }
        if (isLooking() && memberships.learnCommitted(theirs)) {
            if (!theirs.sameMembers(ours)) {
                current.giveUp(Cause.MEMBERSHIP_CHANGED, "node " + peer + " knows a newer membership");
            }
        } else if (news
                && theirs.version() == ours.version()
                && !theirs.voters().equals(ours.voters())) {
            reporter.report(
                    Kind.CONFIG_MISMATCH,
                    peer,
                    Cause.VOTERS_DIFFER,
                    "node " + peer + " lists the voters " + theirs.voters() + ", this node " + ours.voters());
        }
    }

    private void takeDoubt(long peer, Notification theirs) {
        boolean doubts = theirs.doubt() != Doubt.NONE
                || !theirs.backs(current.role().vote().candidate());
        if (memberships.isMember(peer) && !isForeign(theirs) && (doubts || theirs.state() == State.LOOKING)) {
            current.role().memberDoubts();
        }
    }

    /** Only voters of this cluster reach the role. Whoever is looking, and is not answered by the role, is answered here. */
    private void takeVote(long peer, Notification theirs) {
        boolean voter = memberships.isVoter(peer);
        boolean tallied = voter && !isForeign(theirs);
        if (voter && !tallied) {
            current.role().heardForeigner(peer);
        }
        if (theirs.state() == State.LOOKING && !(tallied && isLooking())) {
            answer(peer, theirs);
        }
        if (tallied) {
            current.role().heard(peer, theirs);
        }
    }

    /** Two nodes that do not count each other would answer each other without end, so repeats are paced. */
    private void answer(long peer, Notification question) {
        Answered last = answered.get(peer);
        boolean isProbe = question.config().isEmpty();
        if (isProbe || last == null || !last.question.equals(question) || loop.nowMillis() - last.at >= REPEAT_MILLIS) {
            answered.put(peer, new Answered(question, loop.nowMillis()));
            tell(peer);
        }
    }

    private final class Inbox implements ElectionLinks.Listener {
        @Override
        public void connected(long peer) {
            if (memberships.isMember(peer)) {
                tell(peer);
            }
        }

        /** These are separate events, since each of the first two can start an election, in which the vote then counts. */
        @Override
        public void heard(long peer, Notification theirs) {
            current.handle(() -> takeNews(peer, theirs));
            current.handle(() -> takeDoubt(peer, theirs));
            current.handle(() -> takeVote(peer, theirs));
        }

        @Override
        public void disconnected(long peer) {
            lastConfigs.remove(peer);
            answered.remove(peer);
            takeOver.disconnected(peer);
            current.handle(() -> current.role().disconnected(peer));
        }
    }
}
