package io.quorate.cli.operation;

import io.quorate.agent.api.ReconfigureOrder;
import io.quorate.cli.cluster.Tolerance;
import io.quorate.cli.output.CliException;
import io.quorate.cli.output.Text;
import io.quorate.membership.Endpoint;
import io.quorate.membership.Member;
import io.quorate.membership.Membership;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * One reconfiguration, stated by its goal so that it can be made again after a crash. A pure value.
 *
 * @param joining server lines to add or replace
 * @param awaitsObservers whether a new observer must be seen to serve first; a new voter always must
 */
public record Change(List<Member> joining, Set<Long> leaving, boolean awaitsObservers) {
    public Change(List<Member> joining, Set<Long> leaving) {
        this(joining, leaving, true);
    }

    public Change withoutWaiting() {
        return new Change(joining, leaving, false);
    }

    public static Change put(Member member) {
        return new Change(List.of(member), Set.of());
    }

    public static Change remove(Collection<Long> ids) {
        return new Change(List.of(), new TreeSet<>(ids));
    }

    /** All that leads from one list of members to another. */
    public static Change between(Membership from, List<Member> to) {
        Set<Long> leaving = new TreeSet<>(from.members().keySet());
        to.forEach(member -> leaving.remove(member.id()));
        return new Change(
                to.stream()
                        .filter(member -> !member.equals(from.member(member.id())))
                        .toList(),
                leaving);
    }

    public Membership applyTo(Membership current) {
        Map<Long, Member> members = new TreeMap<>(current.members());
        members.keySet().removeAll(leaving);
        joining.forEach(member -> members.put(member.id(), member));
        return Membership.of(members.values(), current.version());
    }

    public boolean doneIn(Membership current) {
        return applyTo(current).members().equals(current.members());
    }

    /** Those who must first be found running and caught up: new members, and those who gain a vote. */
    List<Member> newcomers(Membership current) {
        return joining.stream()
                .filter(member -> member.observer()
                        ? awaitsObservers && current.member(member.id()) == null
                        : !current.isVoter(member.id()))
                .toList();
    }

    /** A server takes a line without a client port only in a whole list. The version keeps that from undoing anything. */
    public ReconfigureOrder order(Membership current) {
        return joining.stream().anyMatch(member -> member.client() == null)
                ? new ReconfigureOrder(
                        null, null, lines(applyTo(current).members().values()), current.version())
                : new ReconfigureOrder(lines(joining), commas(leaving), null, current.version());
    }

    private static @Nullable String lines(Collection<Member> members) {
        return commas(members.stream()
                .map(member -> "server." + member.id() + "=" + member.spec())
                .toList());
    }

    private static @Nullable String commas(Collection<?> items) {
        return items.isEmpty() ? null : Text.list(items).replace(", ", ",");
    }

    /**
     * Refuses a change that makes no sense, or that these live nodes could not commit or outlast.
     *
     * @param doubtful how many of the live ones the leader does not count, without saying which
     */
    void check(Membership current, Collection<Long> live, int doubtful) {
        Membership next = applyTo(current);
        checkAddresses(next);
        if (next.voters().isEmpty()) {
            throw CliException.refused("that would leave no voter");
        }
        requireQuorum(current, live, doubtful);
        // Nothing shows that a node can be reached at a new address until it has moved there.
        List<Long> moved = moved(current);
        requireQuorum(next, live.stream().filter(id -> !moved.contains(id)).toList(), doubtful);
    }

    /** The members whose peer addresses change. */
    List<Long> moved(Membership current) {
        return joining.stream()
                .filter(member -> {
                    Member before = current.member(member.id());
                    return before != null
                            && !(before.quorum().equals(member.quorum())
                                    && before.election().equals(member.election()));
                })
                .map(Member::id)
                .toList();
    }

    private static void requireQuorum(Membership membership, Collection<Long> live, int doubtful) {
        if (Tolerance.of(membership, live) < doubtful) {
            List<Long> up = membership.voters().stream().filter(live::contains).toList();
            throw CliException.refused("there would be no live quorum: of the voters " + Text.list(membership.voters())
                            + ", the synchronised ones are: " + Text.list(up))
                    .advise(
                            "Bring the missing voters back, or remove them first. A voter whose address changes does not count.");
        }
    }

    private void checkAddresses(Membership next) {
        Map<Endpoint, Long> owners = new HashMap<>();
        for (Member member : next.members().values()) {
            List<Endpoint> addresses = new ArrayList<>(member.quorum());
            addresses.addAll(member.election());
            for (Endpoint address : addresses) {
                if (address.wildcard() && joining.contains(member)) {
                    throw CliException.usage("node " + member.id() + " needs an address that its peers can reach, not "
                            + address.host());
                }
                Long other = owners.put(address, member.id());
                if (other != null && other != member.id()) {
                    throw CliException.usage("nodes " + other + " and " + member.id() + " would both use " + address);
                }
            }
        }
    }

    /** As {@code add voter 4 at zk4, remove node 1}. */
    String describe(Membership current) {
        List<String> parts = new ArrayList<>();
        for (Member member : joining) {
            Member before = current.member(member.id());
            String role = member.observer() ? "observer" : "voter";
            if (before == null) {
                parts.add("add " + role + " " + member.id() + " at " + member.host());
            } else if (before.withObserver(member.observer()).equals(member)) {
                parts.add("make node " + member.id() + (member.observer() ? " an " : " a ") + role);
            } else {
                parts.add("change node " + member.id() + " to " + member.spec());
            }
        }
        leaving.forEach(id -> parts.add("remove node " + id));
        return String.join(", ", parts);
    }
}
