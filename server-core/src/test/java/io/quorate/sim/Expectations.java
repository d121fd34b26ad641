package io.quorate.sim;

import static org.assertj.core.api.Assertions.assertThat;

import io.quorate.wire.ErrorCode;
import java.util.Arrays;
import java.util.List;

/** The {@code expect} commands of a scenario. */
final class Expectations {
    private static final int ATTEMPT_MILLIS = 20;

    private final World world;
    private final ScenarioClients clients;
    private long ledEpoch;

    Expectations(World world, ScenarioClients clients) {
        this.world = world;
        this.clients = clients;
    }

    /** {@code epochs-since} counts from now. */
    void markEpoch() {
        ledEpoch = epoch();
    }

    /** The words follow {@code expect KIND}. */
    void check(String kind, List<String> words) {
        String subject = words.get(0);
        String last = words.get(words.size() - 1);
        String text = String.join(" ", words.subList(1, words.size()));
        switch (kind) {
            case "leader" ->
                world.await("a leader among " + subject, () -> nodes(subject).contains(world.leader()));
            case "serving" -> assertThat(nodes(subject)).allMatch(SimNode::isServing);
            case "silent" -> assertThat(nodes(subject)).noneMatch(SimNode::isServing);
            case "down" -> assertThat(nodes(subject)).noneMatch(SimNode::isUp);
            case "altered" -> assertThat(nodes(subject)).allMatch(node -> Forgery.marks(node.tree()));
            case "genuine" -> assertThat(nodes(subject)).noneMatch(node -> Forgery.marks(node.tree()));
            case "comparison" ->
                world.await(
                        subject + " to find " + last,
                        () -> nodes(subject).stream()
                                .allMatch(node -> node.isUp()
                                        && node.status()
                                                .comparison()
                                                .outcome()
                                                .name()
                                                .equals(last)));
            case "present" ->
                assertThat(nodes(last)).allMatch(node -> node.tree().find(subject) != null);
            case "absent" ->
                assertThat(nodes(last)).allMatch(node -> node.tree().find(subject) == null);
            case "synchronised" -> assertThat(nodes(subject)).allMatch(node -> last.equals(node.lastSyncMode));
            case "waiting" -> expectWaiting(node(subject), text);
            case "said" ->
                assertThat(node(subject).events)
                        .anyMatch(event -> event.detail().contains(text));
            case "epochs-since" -> assertThat(epoch() - ledEpoch).isEqualTo(Long.parseLong(subject));
            case "epochs-above" -> assertThat(epoch()).isGreaterThan(Long.parseLong(subject));
            case "voters" -> assertThat(voters()).isIn(Arrays.asList(subject.split("\\|", -1)));
            case "take-over-ready" ->
                assertThat(nodes(subject))
                        .map(node -> node.status().takeOver().unable())
                        .containsOnly(List.of());
            case "answer" -> {
                world.await("an answer for " + subject, () -> clients.answer(subject) != null);
                assertThat(clients.answer(subject)).isEqualTo(ErrorCode.valueOf(last));
            }
            case "unanswered" -> assertThat(clients.answer(subject)).isNull();
            case "found" ->
                assertThat(clients.read(subject, Long.parseLong(last))).isEqualTo(ErrorCode.OK);
            case "not-found" ->
                assertThat(clients.read(subject, Long.parseLong(last))).isEqualTo(ErrorCode.NO_NODE);
            case "dropped" -> assertThat(nodes(subject)).noneMatch(node -> clients.keptConnection(node.id));
            case "connections-kept" -> assertThat(nodes(subject)).allMatch(node -> clients.keptConnection(node.id));
            default -> throw new IllegalArgumentException("no such expectation");
        }
    }

    /** A node that waits tries again now and then, and for that moment reports the attempt. */
    private void expectWaiting(SimNode node, String text) {
        world.agenda.runUntil(
                ATTEMPT_MILLIS, () -> String.valueOf(node.status().waitingFor()).contains(text));
        assertThat(node.status().waitingFor()).contains(text);
    }

    private long epoch() {
        return world.leader().server().currentEpoch();
    }

    private String voters() {
        return world.leader().status().active().voters().toString().replaceAll("[\\[\\] ]", "");
    }

    private SimNode node(String id) {
        return world.node(Long.parseLong(id));
    }

    private List<SimNode> nodes(String ids) {
        return world.nodes(ids);
    }
}
