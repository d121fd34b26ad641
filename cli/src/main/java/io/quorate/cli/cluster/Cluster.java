package io.quorate.cli.cluster;

import io.quorate.agent.api.Contact;
import io.quorate.agent.api.Deadline;
import io.quorate.agent.api.Network;
import io.quorate.agent.api.NodeClient;
import io.quorate.agent.api.NodeView;
import io.quorate.cli.Invocation;
import io.quorate.cli.context.Setting;
import io.quorate.cli.context.Target;
import io.quorate.cli.output.CliException;
import io.quorate.cli.output.Text;
import io.quorate.membership.Endpoint;
import io.quorate.membership.Member;
import io.quorate.membership.Membership;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A cluster as a command follows it: found from one address, and still found when that node is down or has left. */
public final class Cluster {
    /** How long a node has to reach the zxid at which its leader was seen, before it counts as behind. */
    private static final Duration CATCH_UP = Duration.ofMillis(400);

    /** Reading the members through a session costs the cluster two transactions, so a watcher does it sparingly. */
    private static final Duration MEMBERS_MAX_AGE = Duration.ofSeconds(5);

    private static final Duration COMMIT_PROOF_LASTS = Duration.ofSeconds(10);

    private final Target target;
    private final Prober prober;
    private final Path bookFile;
    private final Map<Endpoint, Long> aliases = new HashMap<>();
    private AddressBook book = AddressBook.EMPTY;
    private Deadline membersExpire = Deadline.after(Duration.ZERO);
    private Deadline commitProofEnds = Deadline.after(Duration.ZERO);
    private volatile boolean tracksProcesses;
    private volatile boolean expectsApache;

    public Cluster(Target target, Path home) {
        this.target = target;
        this.prober = new Prober(target);
        String servers = Text.list(target.servers());
        String name = servers.replaceAll("[^A-Za-z0-9.]+", "-");
        this.bookFile = home.resolve("clusters")
                .resolve(name.substring(0, Math.min(name.length(), 100)) + "-"
                        + Integer.toHexString(servers.hashCode()));
    }

    public static Cluster of(Invocation invocation) throws IOException {
        return new Cluster(invocation.target(), invocation.home());
    }

    public Target target() {
        return target;
    }

    /** For the client ports, over TLS if the target says so. */
    public NodeClient words() {
        return prober.words();
    }

    /** Asks every node at once. Nodes that do not answer are in the view as unreachable. */
    public ClusterView observe() throws InterruptedException {
        boolean membersDue = membersExpire.passed();
        Survey survey = new Survey(prober, target.tls(), membersDue);
        survey.ask(book);
        aliases.forEach((address, id) -> survey.ask(id, address));
        target.servers().forEach(survey::ask);
        Collection<NodeReport> reports = survey.finish();
        AddressBook known = book.clients().isEmpty() ? AddressBook.load(bookFile) : book;
        Membership members = ClusterView.newestMembership(reports);
        if (members == null && book.clients().isEmpty()) {
            survey.ask(known);
            Collection<NodeReport> recalled = survey.finish();
            members = ClusterView.newestMembership(recalled);
            if (members == null || stillIncludesTarget(known, members)) {
                reports = recalled;
            } else {
                members = null;
                known = AddressBook.EMPTY;
            }
        }
        if (members != null && membersDue) {
            membersExpire = Deadline.after(MEMBERS_MAX_AGE);
        }
        noteAliases(reports);
        ClusterView view = refine(
                ClusterView.of(members == null ? known.membership() : members, survey.withoutWrongGuesses(reports)));
        remember(view, known);
        return view;
    }

    /**
     * For a verdict. Where a client port is shut to this host, it finds out why, and asks that node's agent or
     * AdminServer. Operations do not use this, since they need the client ports.
     */
    public ClusterView observeByAnyDoor() throws InterruptedException {
        prober.use(null);
        ClusterView first = observe();
        if (!OtherDoors.needed(first)) {
            return first;
        }
        OtherDoors doors = new OtherDoors(target, prober, first, book);
        prober.use(doors);
        ClusterView view = observe();
        return view.withShutPorts(doors.shutIn(view));
    }

    /**
     * The same view, with whether the cluster commits now. It costs two small transactions, and none where the view
     * already shows that there is no quorum.
     */
    public ClusterView probeCommit(ClusterView view) {
        ClusterView unprobed = view.withCommit(CommitCheck.NOT_TRIED);
        return unprobed.health() == ClusterView.Health.UNAVAILABLE
                ? unprobed
                : view.withCommit(CommitProbe.run(prober, view));
    }

    /** The same for a display that looks again and again. A commit stands as proof for ten seconds. */
    public ClusterView probeCommitSparingly(ClusterView view) {
        if (!commitProofEnds.passed()) {
            return view.withCommit(CommitCheck.COMMITTED);
        }
        ClusterView probed = probeCommit(view);
        if (probed.commit().proved()) {
            commitProofEnds = Deadline.after(COMMIT_PROOF_LASTS);
        }
        return probed;
    }

    /** Keeps who answered at the addresses that were given, which need not be spelt as in the server lines. */
    private void noteAliases(Collection<NodeReport> reports) {
        List<Endpoint> given = target.servers();
        for (NodeReport report : reports) {
            Endpoint address = report.address();
            if (report.serving()
                    && report.id() != NodeReport.UNIDENTIFIED
                    && address != null
                    && given.contains(address)) {
                aliases.put(address, report.id());
            }
        }
    }

    /** Makes sure that the next view has the members as they then are. */
    public void expectNewMembers() {
        membersExpire = Deadline.after(Duration.ZERO);
    }

    /** Addresses from an earlier day may belong to another cluster by now. */
    private boolean stillIncludesTarget(AddressBook recalled, Membership current) {
        return recalled.clients().entrySet().stream().anyMatch(entry -> {
            Member then = recalled.membership().member(entry.getKey());
            Member now = current.member(entry.getKey());
            return then != null
                    && now != null
                    && then.election().equals(now.election())
                    && target.servers().stream().anyMatch(server -> Network.same(server, entry.getValue()));
        });
    }

    /**
     * From now on, views also say which process answers for each Apache node, which costs a second round of questions.
     * Quorate nodes always say so.
     */
    public Cluster trackProcesses() {
        tracksProcesses = true;
        return this;
    }

    /** From now on, a setting that only Quorate refuses is no reason against a stop. */
    public void expectApache() {
        expectsApache = true;
    }

    boolean expectsApache() {
        return expectsApache;
    }

    /**
     * Makes a later restart of the node provable, where that is possible, and returns a new report whose
     * {@link NodeReport#process} later ones can be compared with. An Apache node on another host gets a harmless mark in
     * its memory, so this belongs under the cluster's lock and not in a dry run.
     */
    public NodeReport mark(NodeReport node) throws InterruptedException {
        trackProcesses();
        return prober.withProcess(node, true);
    }

    /** Whether {@link #mark} can be expected to work, found without changing anything. */
    public boolean canProveRestart(NodeReport node) throws InterruptedException {
        ProcessEvidence seen = prober.withProcess(node, false).process();
        return seen.provesRestarts() || seen.mark() != null;
    }

    /**
     * Nodes answer at different instants, so one that seems behind its leader is asked again. The leaders' details come
     * first, because asking an Apache node about its process brings a newer zxid too.
     */
    private ClusterView refine(ClusterView view) throws InterruptedException {
        ClusterView led =
                askEach(view, node -> hasDetails(node) && node.state() == NodeReport.State.LEADING, this::detail);
        return askEach(
                led,
                node -> led.behind(node) || (hasDetails(node) && node.state() != NodeReport.State.LEADING),
                node -> awaitCatchUp(led, node));
    }

    private boolean hasDetails(NodeReport node) {
        return node.implementation() == NodeReport.Implementation.APACHE
                && (tracksProcesses || target.get(Setting.ADMIN_PORT) != null);
    }

    /** Gets a better report of a node. */
    private interface Question {
        NodeReport ask(NodeReport node) throws InterruptedException;
    }

    private ClusterView askEach(ClusterView view, Predicate<NodeReport> wanted, Question question)
            throws InterruptedException {
        List<Future<NodeReport>> answers = view.nodes().stream()
                .filter(wanted)
                .map(node -> Background.<NodeReport>start(() -> question.ask(node)))
                .toList();
        ClusterView refined = view;
        for (Future<NodeReport> later : answers) {
            try {
                refined = refined.with(Background.await(later, prober.timeout().multipliedBy(4)));
            } catch (IOException tooSlow) {
                // The first report stands.
            }
        }
        return refined;
    }

    private NodeReport awaitCatchUp(ClusterView view, NodeReport first) throws InterruptedException {
        NodeReport node = view.behind(first) ? prober.askAgain(first) : first;
        Deadline deadline = Deadline.after(CATCH_UP);
        while (view.behind(node) && deadline.pause()) {
            node = prober.askAgain(node);
        }
        return detail(node);
    }

    private NodeReport detail(NodeReport node) throws InterruptedException {
        return prober.addMetrics(tracksProcesses ? prober.withProcess(node, false) : node);
    }

    private void remember(ClusterView view, AddressBook known) {
        if (view.standalone() || view.nodes().isEmpty()) {
            return;
        }
        Map<Long, Endpoint> clients = new HashMap<>();
        Map<Long, Endpoint> agents = new HashMap<>();
        Map<Long, Endpoint> advertised = new HashMap<>(known.advertised());
        for (NodeReport node : view.nodes()) {
            NodeView.Peer self = node.self();
            if (self != null && self.agent() != null) {
                advertised.put(node.id(), Endpoint.parse(self.agent()));
            }
            // A failed guess is not kept, since it would be taken for knowledge next time.
            boolean found = node.serving() || node.view() != null;
            Endpoint agent = found ? node.address() : known.agents().get(node.id());
            if (agent != null && prober.isAgent(agent)) {
                agents.put(node.id(), agent);
                continue;
            }
            Endpoint address = found ? node.address() : known.clients().get(node.id());
            if (address != null && !clients.containsValue(address)) {
                clients.put(node.id(), address);
            }
        }
        book = new AddressBook(view.membership(), clients, agents, advertised);
        if (!book.fingerprint().equals(known.fingerprint())) {
            book.save(bookFile);
        }
    }

    /** What is at one client address now, member or not. An Apache node may come back unidentified. */
    public NodeReport ask(Endpoint address) {
        return prober.ask(address);
    }

    /** The target for a session that must outlive any one node: every known member, and no chroot. */
    public Target sessionTarget(ClusterView view) {
        Set<Endpoint> servers = new LinkedHashSet<>();
        for (NodeReport node : view.nodes()) {
            if (node.clientAddress() != null && node.serving()) {
                servers.add(node.clientAddress());
            }
        }
        String list = Text.list(servers.isEmpty() ? target.servers() : servers);
        return target.with(Map.of(Setting.SERVER, list.replace(" ", "")));
    }

    /** The means of acting on a node: its agent if it has one, or else what Apache offers. */
    public Node node(NodeReport report) throws IOException {
        AgentClient agent = agent(report);
        return agent == null ? new ApacheNode(this, report) : new AgentNode(agent, report);
    }

    /** Null if the node is Apache's, is down, or runs without an agent. */
    public @Nullable AgentClient agent(NodeReport report) throws IOException {
        NodeView.Peer self = report.self();
        if (self == null || self.agent() == null || report.address() == null) {
            return null;
        }
        // An agent's certificate names the host of its server line, and need not name the loopback.
        String host = report.address().host();
        String listening = target.tls() ? self.secureClient() : self.client();
        if (report.address().loopback()
                && self.agentTls()
                && listening != null
                && Endpoint.parse(listening).loopback()
                && !Network.isAnotherMachine(self.host())
                && !Network.isLoopback(self.host())) {
            host = new Endpoint(self.host(), 0).on(host).host();
        }
        return AgentClient.of(target, report.id(), host, Endpoint.parse(self.agent()), self.agentTls());
    }

    /** If some node was too slow for this view, allows all more time from now on. True if another look is worthwhile. */
    public boolean waitLongerFor(ClusterView view) {
        return Stream.concat(view.nodes().stream(), view.outsiders().stream())
                        .anyMatch(node -> node.contact() == Contact.TIMED_OUT
                                || node.contact() == Contact.OUT_OF_REACH
                                || (node.reachable() && node.id() == NodeReport.UNIDENTIFIED))
                && prober.bePatient();
    }

    /** A view to act on, in which a busy machine is not taken for an outage. Fails if no member is found. */
    public ClusterView observeMembers() throws InterruptedException {
        expectNewMembers();
        ClusterView view = observe();
        if (view.toleranceWithout(List.of()) < 0 && waitLongerFor(view)) {
            return observeMembers();
        }
        if (view.nodes().isEmpty()) {
            List<String> reasons = view.outsiders().stream()
                    .map(node -> node.address() + ": " + node.problem())
                    .toList();
            throw CliException.failed("cannot find the cluster's members (" + String.join("; ", reasons) + ")");
        }
        return view;
    }
}
