package io.quorate.cli.doctor.rules;

import static org.assertj.core.api.Assertions.assertThat;

import io.quorate.agent.api.ClientGroup;
import io.quorate.agent.api.probe.ProbeLink;
import io.quorate.agent.api.probe.ProbeLink.Outcome;
import io.quorate.agent.api.probe.ProbeLink.Port;
import io.quorate.agent.api.recording.Event;
import io.quorate.agent.api.recording.EventCause;
import io.quorate.agent.api.recording.EventKind;
import io.quorate.agent.api.recording.Sample;
import io.quorate.agent.api.recording.Vitals;
import io.quorate.cli.doctor.evidence.Evidence;
import io.quorate.cli.doctor.evidence.History;
import io.quorate.cli.doctor.evidence.NodeEvidence;
import io.quorate.cli.doctor.evidence.Present;
import io.quorate.cli.doctor.evidence.Present.State;
import io.quorate.cli.doctor.evidence.Span;
import io.quorate.cli.output.Text;
import io.quorate.wire.Zxid;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Three nodes, of which node 1 leads. Each test changes what node 1, or a probe, says. */
class LiveRulesTest {
    private static final long NOW = 3_600_000;
    private static final long DAY = 86_400_000;

    private final Map<String, String> settings =
            new HashMap<>(Map.of("tickTime", "2000", "syncLimit", "5", "initLimit", "10", "maxClientCnxns", "60"));
    private final Map<Long, State> states = new HashMap<>(Map.of(1L, State.LEADING));
    private final List<Event> events = new ArrayList<>();
    private final List<Sample> samples = new ArrayList<>();
    private final List<ClientGroup> clients = new ArrayList<>();
    private final List<ProbeLink> links = new ArrayList<>();
    private String members = "server.1=a:1:2\nserver.2=b:1:2\nserver.3=c:1:2";
    private Vitals vitals = Vitals.UNKNOWN;
    private long zxid = Zxid.of(1, 5);
    private final List<Event> followersEvents = new ArrayList<>();
    private boolean takesOverEarly;
    private final Map<String, Long> counters = new HashMap<>();
    private Long maintenance;
    private boolean recordingsArrive = true;

    private Diagnosis diagnose() {
        History history = new History(History.Source.RECORDER, new Span(0, NOW), List.of());
        List<NodeEvidence> nodes = LongStream.rangeClosed(1, 3)
                .mapToObj(id -> {
                    State state = states.getOrDefault(id, State.FOLLOWING);
                    Present present = new Present(
                            "host:1",
                            state,
                            "",
                            1L,
                            zxid,
                            state.answered(),
                            takesOverEarly,
                            id == 1 ? vitals : Vitals.UNKNOWN,
                            id == 1 ? clients : List.of(),
                            counters);
                    return new NodeEvidence(
                            id,
                            id,
                            settings,
                            members,
                            state.answered() && recordingsArrive ? history : History.NONE,
                            id == 1 ? events : followersEvents,
                            id == 1 ? samples : List.of(),
                            0,
                            present);
                })
                .toList();
        return Diagnosis.of(new Evidence(true, 0, NOW, nodes, links, maintenance, List.of(), false));
    }

    private List<String> findings() {
        return diagnose().findings().stream()
                .map(finding -> Text.word(finding.severity()) + " " + Text.word(finding.cause()) + "@" + finding.node())
                .toList();
    }

    private void probe(Long from, long to, Port port, Outcome outcome) {
        links.add(new ProbeLink(from, to, port, outcome, null, 0, 0, "host:2", false, "", null));
    }

    @Test
    void aSoundClusterHasNoFinding() {
        assertThat(findings()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "79, 1, '', ''",
        "80, 1, warning, at 100% writes",
        "100, 1, critical, and writes that would grow it fail",
        "120, 0, critical, no leader is known to stop it"
    })
    void aTreeThatFillsIsOneFindingOnTheSmallestNode(long percent, long enforced, String severity, String words) {
        counters.putAll(Map.of(
                Present.TREE_BYTES,
                percent << 20,
                Present.TREE_LIMIT_BYTES,
                100L << 20,
                Present.TREE_LIMITED_BY,
                2L,
                Present.TREE_LIMIT_ENFORCED,
                enforced));

        assertThat(findings()).isEqualTo(severity.isEmpty() ? List.of() : List.of(severity + " tree-full@2"));
        diagnose().findings().forEach(finding -> assertThat(finding.summary()).contains(words));
    }

    @Test
    void clientsThatHoldAllTheirDescriptors() {
        counters.putAll(Map.of(Present.CLIENT_SOCKETS, 800L, Present.CLIENT_SOCKET_LIMIT, 800L));

        assertThat(findings()).contains("warning connection-limit@1");
        assertThat(diagnose().findings().get(0).remedy()).contains("ulimit -n");
    }

    @Test
    void missingRecordingsAreNoCleanBillOfHealth() {
        recordingsArrive = false;

        assertThat(findings()).contains("warning unknown@1");
        assertThat(diagnose().verdict()).contains("too thin");
    }

    @Test
    void riskySettings() {
        settings.putAll(Map.of("forceSync", "no", "autopurge.purgeInterval", "0"));
        members += "\nserver.4=d:1:2";
        clients.add(new ClientGroup("10.0.0.9", 48, 0, 0L, 6000));

        assertThat(findings())
                .containsExactlyInAnyOrder(
                        "warning force-sync-off@null",
                        "info purge-off@null",
                        "warning even-voters@null",
                        "warning connection-limit@1",
                        "warning short-session-timeout@null");
    }

    @Test
    void aShortSessionIsNoRiskWhereAllNodesTakeOverEarly() {
        clients.add(new ClientGroup("10.0.0.9", 1, 0, 0L, 4000));
        takesOverEarly = true;

        assertThat(findings()).isEmpty();
    }

    private void takeOverFromNodeOne(EventCause cause) {
        events.add(Event.of(1000, EventKind.LEADER_ELECTED, ""));
        followersEvents.add(Event.of(1000, EventKind.FOLLOWING, "").withPeer(1L));
        followersEvents.add(Event.of(9250, EventKind.TAKE_OVER, "")
                .withPeer(1L)
                .because(cause)
                .lasting(250));
        followersEvents.add(Event.of(9250, EventKind.LOOKING, ""));
        followersEvents.add(Event.of(9300, EventKind.FOLLOWING, ""));
    }

    @ParameterizedTest
    @CsvSource({"GC_PAUSE, gc-pause", "STALL, process-stall"})
    void aShortPauseThatEndedInATakeOverIsItsCause(EventKind pause, String cause) {
        takeOverFromNodeOne(EventCause.SILENCE);
        events.add(Event.of(9400, pause, "").lasting(300));
        events.add(Event.of(9410, EventKind.LINK_LOST, "").withPeer(2L));

        assertThat(findings()).containsExactly("critical " + cause + "@1");
        assertThat(diagnose().verdict()).contains("took over after 250 ms").doesNotContain("syncLimit");
    }

    @Test
    void aShortPauseDoesNotExplainALeaderThatStayedOutOfTouch() {
        takeOverFromNodeOne(EventCause.SILENCE);
        events.add(Event.of(9300, EventKind.STALL, "").lasting(200));
        events.add(Event.of(18_500, EventKind.LINK_SILENT, "").withPeer(2L));
        events.add(Event.of(18_500, EventKind.LINK_SILENT, "").withPeer(3L));
        events.add(Event.of(18_500, EventKind.LOOKING, ""));
        events.add(Event.of(19_000, EventKind.FOLLOWING, ""));

        assertThat(findings()).containsExactly("critical partition@1");
    }

    @Test
    void followersThatSyncWithTheSuccessorAreNotStuckWithTheOldLeader() {
        takeOverFromNodeOne(EventCause.SILENCE);
        followersEvents.add(Event.of(15_000, EventKind.ELECTION_ENDED, "").withPeer(3L));
        followersEvents.add(Event.of(15_100, EventKind.SYNC_STARTED, "").withPeer(3L));
        followersEvents.add(Event.of(18_000, EventKind.FOLLOWING, "").withPeer(3L));
        events.add(Event.of(18_500, EventKind.LINK_SILENT, "").withPeer(2L));

        assertThat(findings()).containsExactly("critical partition@1");
    }

    @Test
    void aReachableLeaderThatCommittedNothingIsNoPartition() {
        takeOverFromNodeOne(EventCause.NO_COMMITS);
        events.add(Event.of(9400, EventKind.FOLLOWING, ""));

        assertThat(findings()).containsExactly("critical no-commits@1");
    }

    @Test
    void aNodeThatKeepsPausingIsNamed() {
        events.add(Event.of(9000, EventKind.KEEPS_PAUSING, ""));

        assertThat(findings()).containsExactly("warning keeps-pausing@1");
    }

    @Test
    void whatRunsOutIsForecastFromItsRate() {
        zxid = Zxid.of(1, 1L << 30);
        for (int third = 0; third < 3; third++) {
            samples.add(new Sample(third * NOW / 2, zxid - (2 - third) * (1L << 27), (52L - third) << 30, 0, "", ""));
        }
        vitals = new Vitals(
                null,
                new Vitals.Disk("/data", 50L << 30, 100L << 30, true),
                0,
                1L << 30,
                List.of(new Vitals.Certificate("quorum", "CN=a", NOW + 3 * DAY)));

        assertThat(findings())
                .containsExactlyInAnyOrder(
                        "warning disk-space@1",
                        "warning zxid-rollover@null",
                        "warning snapshot-too-large@null",
                        "warning certificate-expiry@1");
        assertThat(diagnose().findings().toString())
                .contains("lasts 1d 1h", "ends in 11h 59m", "about 40.9 s", "expires in 3d")
                .doesNotContain("Look at none");
    }

    @Test
    void aNodeThatIsDownIsCriticalUnlessAnOperationStoppedIt() {
        states.put(3L, State.DOWN);
        assertThat(findings()).containsExactly("critical node-down@3");
        assertThat(diagnose().cautions()).singleElement().asString().startsWith("Do not restart nodes 1, 2");

        maintenance = 3L;
        assertThat(findings()).containsExactly("info node-down@3");
    }

    @Test
    void withoutAQuorumTheCauseComesBeforeTheSymptoms() {
        states.putAll(Map.of(1L, State.LOOKING, 2L, State.MUTE, 3L, State.DOWN));

        assertThat(findings())
                .containsExactly("critical process-stall@2", "critical node-down@3", "critical no-quorum@null");
    }

    @Test
    void twoLeadersComeFirst() {
        states.putAll(Map.of(2L, State.LEADING, 3L, State.MUTE));

        probe(1L, 2, Port.ELECTION, Outcome.REFUSED);

        assertThat(findings()).containsExactly("critical two-leaders@null", "critical process-stall@3");
    }

    @Test
    void aSyncThatAPauseInterruptedIsNotTheDisksFault() {
        events.add(Event.of(9000, EventKind.SLOW_FSYNC, "").lasting(2000));
        assertThat(findings()).containsExactly("warning slow-fsync@1");

        events.add(Event.of(9000, EventKind.GC_PAUSE, "").lasting(1990));
        assertThat(findings()).containsExactly("warning gc-pause@1");
    }

    @Test
    void onePortIsAFirewallAndBothAreAPartition() {
        probe(1L, 3, Port.ELECTION, Outcome.TIMEOUT);
        probe(2L, 3, Port.ELECTION, Outcome.TIMEOUT);
        assertThat(findings()).containsExactly("critical election-port-blocked@3");

        probe(1L, 3, Port.QUORUM, Outcome.TIMEOUT);
        probe(2L, 3, Port.QUORUM, Outcome.TIMEOUT);
        assertThat(findings()).containsExactly("critical partition@3");
    }

    @Test
    void anOperatorsHostThatIsShutOutOfAllPeerPortsProvesNothing() {
        LongStream.rangeClosed(1, 3).forEach(id -> probe(null, id, Port.ELECTION, Outcome.TIMEOUT));

        assertThat(findings()).isEmpty();
    }
}
