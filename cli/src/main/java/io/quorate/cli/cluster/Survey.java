package io.quorate.cli.cluster;

import io.quorate.agent.api.Contact;
import io.quorate.agent.api.Network;
import io.quorate.agent.api.NodeView;
import io.quorate.membership.Endpoint;
import io.quorate.membership.Member;
import io.quorate.membership.Membership;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;

/** One round of asking: all known addresses at once, and each further one as soon as an answer mentions it. */
final class Survey {
    /** In timeouts. It bounds what the sockets' own do not, such as a name look-up. */
    private static final int LONGEST_SILENCE = 5;

    private static final int MAX_ADDRESSES = 1024;

    private final Prober prober;
    private final boolean tls;
    private final Predicate<String> elsewhere;
    private final AtomicBoolean membersWanted;
    private final Map<Endpoint, Long> expected = new HashMap<>();
    private final Set<Endpoint> outstanding = new LinkedHashSet<>();
    private final Map<Endpoint, NodeReport> reports = new LinkedHashMap<>();
    private final Set<Endpoint> guesses = new LinkedHashSet<>();
    private final Set<Long> onOtherLoopbacks = new HashSet<>();
    private final BlockingQueue<NodeReport> answers = new LinkedBlockingQueue<>();

    /** With {@code membersWanted} it opens a session, if nothing else gives an Apache cluster's members. */
    Survey(Prober prober, boolean tls, boolean membersWanted) {
        this(prober, tls, membersWanted, Network::isAnotherMachine);
    }

    /** {@code elsewhere} tells the hosts that have a loopback of their own. */
    Survey(Prober prober, boolean tls, boolean membersWanted, Predicate<String> elsewhere) {
        this.elsewhere = elsewhere;
        this.prober = prober;
        this.tls = tls;
        this.membersWanted = new AtomicBoolean(membersWanted);
    }

    /** Asks wherever the members were last found. */
    void ask(AddressBook book) {
        book.clients().forEach(this::ask);
        book.agents().forEach(this::askAgent);
    }

    private void askAgent(long id, Endpoint agent) {
        prober.expectAgentAt(agent);
        ask(id, agent);
    }

    /** Asks at an address where a member is known to be. */
    void ask(long id, Endpoint address) {
        expected.putIfAbsent(address, id);
        ask(address);
    }

    void ask(Endpoint address) {
        if (reports.containsKey(address)
                || reports.size() + outstanding.size() >= MAX_ADDRESSES
                || !outstanding.add(address)) {
            return;
        }
        boolean anonymous = !expected.containsKey(address) || guesses.contains(address);
        var unused = Background.start(() -> answers.add(report(address, anonymous)));
    }

    private NodeReport report(Endpoint address, boolean anonymous) throws InterruptedException {
        NodeReport report = prober.ask(address);
        boolean silentOnMembers = report.serving() && report.membership() == null;
        return silentOnMembers && (membersWanted.getAndSet(false) || anonymous) ? prober.identify(report) : report;
    }

    /** Waits for all that were asked. Each report has the id that the node gave, or else the one expected there. */
    Collection<NodeReport> finish() throws InterruptedException {
        while (!outstanding.isEmpty()) {
            NodeReport answer = answers.poll(LONGEST_SILENCE * prober.timeout().toNanos(), TimeUnit.NANOSECONDS);
            if (answer == null) {
                for (Endpoint address : outstanding) {
                    reports.put(address, NodeReport.unanswered(NodeReport.UNIDENTIFIED, address, Contact.TIMED_OUT));
                }
                outstanding.clear();
            } else if (answer.address() != null && outstanding.remove(answer.address())) {
                reports.put(answer.address(), answer);
                follow(answer, answer.address());
            }
        }
        List<NodeReport> named = new ArrayList<>();
        reports.forEach((address, report) -> {
            if (named.stream().noneMatch(earlier -> sameStandalone(earlier, report))) {
                named.add(name(address, report));
            }
        });
        for (long id : onOtherLoopbacks) {
            // Silence where the member is not known to listen says nothing about it.
            named.removeIf(report -> report.id() == id && !report.reachable() && guesses.contains(report.address()));
            if (named.stream().noneMatch(report -> report.id() == id && (report.reachable() || isMissed(id)))) {
                named.removeIf(report -> report.id() == id);
                named.add(NodeReport.unanswered(id, null, Contact.OUT_OF_REACH));
            }
        }
        return named;
    }

    /** Whether the others bear out that a silent member is gone. If not, a firewall may hide its agent. */
    private boolean isMissed(long id) {
        return reports.values().stream().noneMatch(NodeReport::serving)
                || reports.values().stream()
                        .anyMatch(report -> report.state() == NodeReport.State.LEADING
                                && report.view() != null
                                && report.view().learners().stream().noneMatch(learner -> learner.id() == id));
    }

    /** A standalone server has no id by which two spellings of its address could be matched. */
    private static boolean sameStandalone(NodeReport one, NodeReport other) {
        return ClusterView.isStandalone(one)
                && ClusterView.isStandalone(other)
                && one.address() != null
                && other.address() != null
                && Network.same(one.address(), other.address());
    }

    private NodeReport name(Endpoint address, NodeReport report) {
        // A node that serves at a guessed address counts only once it has said who it is.
        if (report.id() != NodeReport.UNIDENTIFIED || (report.serving() && guesses.contains(address))) {
            return report;
        }
        Long id = expected.get(address);
        if (id == null) {
            id = expected.entrySet().stream()
                    .filter(known -> Network.same(known.getKey(), address))
                    .map(Map.Entry::getValue)
                    .findFirst()
                    .orElse(NodeReport.UNIDENTIFIED);
        }
        return report.withId(id);
    }

    /** Finding no member at an address that was only a guess is not worth a mention. */
    List<NodeReport> withoutWrongGuesses(Collection<NodeReport> found) {
        List<NodeReport> kept = new ArrayList<>(found);
        kept.removeIf(report -> report.id() == NodeReport.UNIDENTIFIED && guesses.contains(report.address()));
        return kept;
    }

    private void follow(NodeReport report, Endpoint source) {
        Map<Long, Endpoint> stated = new HashMap<>();
        Map<Long, Endpoint> agents = new HashMap<>();
        NodeView view = report.view();
        for (NodeView.Peer peer : view == null ? List.<NodeView.Peer>of() : view.members()) {
            if (peer.agent() != null) {
                agents.put(peer.id(), Endpoint.parse(peer.agent()).on(peer.host()));
            }
            String client = tls ? peer.secureClient() : peer.client();
            if (client != null) {
                String host = peer.id() == report.id() ? source.host() : peer.host();
                stated.put(peer.id(), Endpoint.parse(client).on(host).on(source.host()));
            }
        }
        Membership members = report.membership() == null ? Membership.NONE : report.membership();
        for (Member member : members.members().values()) {
            if (member.id() == report.id()) {
                continue;
            }
            Endpoint address = stated.get(member.id());
            if (address == null && !tls && member.client() != null) {
                address = member.client().on(member.host());
            }
            if (address != null && isLoopbackOfAnother(address, member)) {
                onOtherLoopbacks.add(member.id());
                Endpoint agent = agents.get(member.id());
                if (agent != null && !isLoopbackOfAnother(agent, member)) {
                    askAgent(member.id(), agent);
                    continue;
                }
            } else if (address != null && !sharedWithOthers(address, member, members)) {
                ask(member.id(), address);
                continue;
            }
            Endpoint likely = ClientPorts.likely(member, members, members.member(report.id()), source.port());
            if (!expected.containsValue(member.id()) && likely != null && !prober.isAgent(source)) {
                guess(member.id(), likely);
            }
        }
    }

    private void guess(long id, Endpoint address) {
        if (!expected.containsKey(address) && !address.wildcard()) {
            guesses.add(address);
            ask(id, address);
        }
    }

    /** What answers at such an address on this machine is not that member. */
    private boolean isLoopbackOfAnother(Endpoint address, Member member) {
        return address.loopback() && !address.host().equals(member.host()) && elsewhere.test(member.host());
    }

    /** An address that several lines end in says nothing of how to reach one of them from here. */
    private boolean sharedWithOthers(Endpoint address, Member member, Membership members) {
        for (Member other : members.members().values()) {
            if (other.id() != member.id() && address.equals(other.client()) && !isLoopbackOfAnother(address, other)) {
                return true;
            }
        }
        return false;
    }
}
