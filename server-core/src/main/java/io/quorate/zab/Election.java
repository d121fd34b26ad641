package io.quorate.zab;

import io.quorate.membership.Membership;
import io.quorate.replica.ReplicaEvent.Kind;
import io.quorate.replica.ReplicaStatus.State;
import io.quorate.wire.MalformedException;
import io.quorate.wire.Zxid;
import io.quorate.zab.Notification.Extension;
import io.quorate.zab.Notification.Standing;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A node's voice on the election port in every role: it states its position and screens what others say. */
final class Election implements ElectionLinks.Listener {
    private static final int MAX_CARD_CHARS = 1024;
    private static final long REPEAT_MILLIS = 100;

    private record Answered(Notification question, long at) {}

    final ElectionLinks links;
    final Vouching vouching;
    private final Self self;
    private final Succession succession;
    private final Map<Long, String> cards = new TreeMap<>();
    private final Map<Long, String> lastConfigs = new HashMap<>();
    private final Map<Long, Answered> answered = new HashMap<>();
    private long round;

    Election(Self self, Succession succession) {
        this.self = self;
        this.succession = succession;
        links = new ElectionLinks(self, this);
        vouching = new Vouching(self);
    }

    long round() {
        return round;
    }

    void enterRound(long next) {
        round = next;
    }

    Map<Long, String> cards() {
        return Map.copyOf(cards);
    }

    void advertise(String card) {
        cards.put(self.id, card);
        announce();
    }

    /** Tells every connected member where this node stands. */
    void announce() {
        Notification position = position();
        for (long peer : links.peers()) {
            if (isMember(peer)) {
                links.send(peer, position);
            }
        }
    }

    void tell(long peer) {
        links.send(peer, position());
    }

    private Notification position() {
        Role role = succession.role();
        boolean unsure = self.credentials.damage() != null || (role instanceof Looking looking && !looking.drained());
        Standing standing = unsure ? Standing.UNSURE : self.credentials.vouches() ? Standing.SOUND : Standing.BLANK;
        Membership pending = self.roster.quorums().pending();
        Extension extension = new Extension(
                standing,
                self.candidacy(),
                self.credentials.boundCluster(),
                cards,
                pending == null ? "" : pending.text());
        return new Notification(role.state(), role.vote(), round, self.roster.activeText(), extension);
    }

    private boolean isMember(long peer) {
        return self.roster.quorums().member(peer) != null;
    }

    @Override
    public void connected(long peer) {
        if (isMember(peer)) {
            tell(peer);
        }
    }

    @Override
    public void disconnected(long peer) {
        lastConfigs.remove(peer);
        answered.remove(peer);
        succession.role().disconnected(peer);
    }

    @Override
    public void heard(long peer, Notification notification) {
        Extension extension = notification.extension();
        boolean foreign = extension != null && self.credentials.isForeign(extension.cluster());
        if (extension != null && !foreign) {
            collectCards(peer, extension.cards());
        }
        if (!foreign && isMember(peer)) {
            compareMembership(peer, notification.config());
        }
        Role role = succession.role();
        boolean counted = !foreign && self.roster.quorums().isVoter(peer);
        if (role instanceof Looking looking && foreign && self.roster.quorums().isVoter(peer)) {
            looking.heardForeigner(peer);
        }
        if (notification.state() == State.LOOKING && !(counted && role instanceof Looking)) {
            answer(peer, notification);
        }
        if (counted) {
            role.heard(peer, notification);
        }
    }

    /** Two nodes that do not count each other would answer each other without end, so repeats are paced. */
    private void answer(long peer, Notification question) {
        Answered last = answered.get(peer);
        boolean isProbe = question.config().isEmpty();
        if (isProbe || last == null || !last.question.equals(question) || self.now() - last.at >= REPEAT_MILLIS) {
            answered.put(peer, new Answered(question, self.now()));
            tell(peer);
        }
    }

    private void collectCards(long peer, Map<Long, String> offered) {
        cards.keySet().removeIf(id -> id != self.id && !isMember(id) && !links.isConnected(id));
        offered.forEach((id, card) -> {
            boolean firstHand = id == peer;
            if (card.length() <= MAX_CARD_CHARS && (firstHand || (isMember(id) && !cards.containsKey(id)))) {
                cards.put(id, card);
            }
        });
    }

    /** Notifications carry committed memberships only, so a node between leaders takes on a newer one. */
    private void compareMembership(long peer, String text) {
        boolean looking = succession.role() instanceof Looking;
        boolean news = !text.equals(lastConfigs.put(peer, text));
        if (text.equals(self.roster.activeText()) || !(news || looking)) {
            return;
        }
        Membership theirs = parse(text);
        Membership ours = self.roster.active();
        if (theirs == null) {
            return;
        }
        if (looking && self.roster.activate(theirs)) {
            self.roster.publish();
            if (!theirs.sameMembers(ours)) {
                succession.look("node " + peer + " knows a newer membership");
            }
        } else if (news
                && theirs.version() == ours.version()
                && !theirs.voters().equals(ours.voters())) {
            self.report(
                    Kind.CONFIG_MISMATCH,
                    peer,
                    "node " + peer + " lists the voters " + theirs.voters() + ", this node " + ours.voters());
        }
    }

    /**
     * A voter may back a node that only a pending change makes a voter, and whose history is so far ahead that no other
     * can win. A node that has missed the change takes it on, as if the proposal had reached it, and says whether it did.
     */
    boolean learnPendingChange(Notification theirs) {
        long favourite = theirs.vote().candidate();
        Extension extension = theirs.extension();
        if (extension == null
                || self.roster.quorums().isVoter(favourite)
                || !theirs.config().equals(self.roster.activeText())) {
            return false;
        }
        Membership pending = parse(extension.pending());
        if (pending == null
                || !pending.isVoter(favourite)
                || pending.version() <= self.roster.quorums().newest().version()
                // A later leader that this node has followed did not keep it.
                || Zxid.epoch(pending.version()) < self.credentials.currentEpoch()) {
            return false;
        }
        self.roster.propose(pending);
        return self.roster.quorums().isVoter(favourite);
    }

    private static @Nullable Membership parse(String text) {
        try {
            return Roster.parse(text);
        } catch (MalformedException unusable) {
            return null;
        }
    }
}
