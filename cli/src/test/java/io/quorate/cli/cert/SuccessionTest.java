package io.quorate.cli.cert;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.quorate.agent.api.SecretsView;
import io.quorate.agent.api.SecretsView.Client;
import io.quorate.agent.api.SecretsView.Port;
import io.quorate.cli.cert.Succession.Step;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

/** Changes of authority in a model where nodes go down and forget, orders are lost, and clients move when they please. */
class SuccessionTest {
    private static final String OLD = "CN=old";
    private static final String NEW = "CN=new";
    private static final int SEEDS = 300;

    @Test
    void nobodyEverPresentsWhatAnotherDoesNotTrustAndTheChangeEnds() {
        for (int seed = 0; seed < SEEDS; seed++) {
            new World(seed).run(UnaryOperator.identity());
        }
    }

    @Test
    void theModelCatchesAStepThatIsTakenEarly() {
        for (Step skipped : List.of(Step.AWAIT_NODES, Step.AWAIT_CLIENTS, Step.TRUST_BOTH)) {
            assertThatThrownBy(() -> {
                        for (int seed = 0; seed < SEEDS; seed++) {
                            new World(seed).run(step -> step == skipped ? Step.PRESENT_NEW : step);
                        }
                    })
                    .as("without %s", skipped)
                    .hasMessageContaining("is not trusted");
        }
    }

    @Test
    void clientsThatCannotBeSeenToHaveMovedHoldItUpUntilTheyAreIgnored() {
        List<NodeSecrets> nodes = List.of(node(
                new Port(SecretsView.CLIENT, signedBy(OLD), List.of(OLD, NEW), false, true, null),
                new Client("CN=partner", "CN=elsewhere", 0, 1),
                new Client("CN=node-2", OLD, 0, 1)));
        assertThat(new Succession(OLD, NEW, List.of("CN=cron"), Set.of()).lagging(nodes))
                .containsOnlyKeys("CN=partner", "CN=cron", "anonymous");
        assertThat(new Succession(OLD, NEW, List.of("CN=cron"), Set.of("CN=partner", "cron", "anonymous"))
                        .next(nodes, true))
                .isEqualTo(Step.PRESENT_NEW);
    }

    @Test
    void filesThatANodeCouldNotStartFromHoldItUp() {
        NodeSecrets node =
                node(new Port(SecretsView.QUORUM, signedBy(OLD), List.of(OLD, NEW), true, true, "cut short"));
        assertThat(new Succession(OLD, NEW, List.of(), Set.of()).next(List.of(node), true))
                .isEqualTo(Step.AWAIT_NODES);
    }

    @Test
    void aSecondTokenIsTakenForACallerOfTheAgents() {
        Port agent = new Port(SecretsView.AGENT, signedBy(OLD), List.of(), false, true, null);
        List<SecretsView.Token> tokens =
                List.of(new SecretsView.Token("ops", "admin"), new SecretsView.Token("nightly", "backup"));
        NodeSecrets shared = new NodeSecrets(1, new SecretsView(List.of(agent), List.of(), tokens, null), null);
        Succession succession = new Succession(OLD, NEW, List.of(), Set.of());
        assertThat(succession.lagging(List.of(shared))).containsOnlyKeys("token-holders");
        assertThat(succession.lagging(List.of(node(agent)))).isEmpty();
    }

    private static NodeSecrets node(Port port, Client... clients) {
        return new NodeSecrets(1, new SecretsView(List.of(port), List.of(clients), List.of(), null), null);
    }

    private static SecretsView.Certificate signedBy(String issuer) {
        return new SecretsView.Certificate("CN=node-1", issuer, "1", 0, "");
    }

    /** A port of a node, or a client. */
    private static final class Party {
        final String name;
        final Set<String> trusts = new HashSet<>(Set.of(OLD));
        String issuer = OLD;

        Party(String name) {
            this.name = name;
        }

        Port port() {
            return new Port(name, signedBy(issuer), List.copyOf(trusts), true, true, null);
        }
    }

    private static final class Node {
        final List<Party> ports = List.of(new Party(SecretsView.CLIENT), new Party(SecretsView.QUORUM));
        final Set<Client> remembered = new HashSet<>();
        boolean down;
    }

    private static final class World {
        final long seed;
        final Random random;
        final List<Node> nodes = List.of(new Node(), new Node(), new Node());
        final List<Party> clients = List.of(new Party("CN=a"), new Party("CN=b"));
        final Succession succession = new Succession(OLD, NEW, List.of("CN=a", "CN=b"), Set.of());
        boolean promoted;

        World(long seed) {
            this.seed = seed;
            random = new Random(seed * 7919);
        }

        void run(UnaryOperator<Step> bug) {
            for (int turn = 0; turn < 2000; turn++) {
                drift();
                Step step = bug.apply(succession.next(view(), promoted));
                promoted |= step == Step.PROMOTE;
                nodes.stream()
                        .filter(node -> !node.down)
                        .flatMap(node -> node.ports.stream())
                        .forEach(port -> obey(port, step));
                checkTrust();
                if (step == Step.FINISH) {
                    assertThat(ports()).as("seed %d", seed).allMatch(port -> port.trusts.equals(Set.of(NEW)));
                    return;
                }
            }
            throw new AssertionError("seed " + seed + " did not end");
        }

        void drift() {
            Node node = nodes.get(random.nextInt(nodes.size()));
            node.down = random.nextInt(8) == 0;
            Party client = clients.get(random.nextInt(clients.size()));
            if (promoted && random.nextInt(6) == 0) {
                client.trusts.add(NEW);
                client.issuer = NEW;
            }
            if (node.down) {
                node.remembered.clear();
            } else if (random.nextBoolean()) {
                node.remembered.add(new Client(client.name, client.issuer, 0, 0));
            }
        }

        void obey(Party port, Step step) {
            if (succession.due(step).test(port.port()) && random.nextInt(3) > 0) {
                switch (step) {
                    case TRUST_BOTH -> port.trusts.add(NEW);
                    case PRESENT_NEW -> port.issuer = NEW;
                    default -> port.trusts.remove(OLD);
                }
            }
        }

        List<NodeSecrets> view() {
            List<NodeSecrets> seen = new ArrayList<>();
            for (Node node : nodes) {
                SecretsView secrets = new SecretsView(
                        node.ports.stream().map(Party::port).toList(), List.copyOf(node.remembered), List.of(), null);
                seen.add(new NodeSecrets(seen.size(), node.down ? null : secrets, node.down ? "down" : null));
            }
            return seen;
        }

        List<Party> ports() {
            return nodes.stream().flatMap(node -> node.ports.stream()).toList();
        }

        void checkTrust() {
            for (Party port : ports()) {
                boolean forClients = port.name.equals(SecretsView.CLIENT);
                for (Party other : forClients ? clients : ports()) {
                    boolean talk = forClients || other.name.equals(port.name);
                    if (talk && !(port.trusts.contains(other.issuer) && other.trusts.contains(port.issuer))) {
                        throw new AssertionError(
                                "seed " + seed + ": one of " + port.name + " and " + other.name + " is not trusted");
                    }
                }
            }
        }
    }
}
