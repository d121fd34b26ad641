package io.quorate.acceptance.history;

import io.quorate.acceptance.harness.Clients;
import io.quorate.acceptance.harness.Ensemble;
import io.quorate.acceptance.harness.Node;
import io.quorate.acceptance.harness.Patience;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.admin.ZooKeeperAdmin;

/** Causes one fault at a time. Writes must go on while it lasts, wherever a quorum remains, and everywhere after. */
final class Nemesis {
    private final Ensemble ensemble;
    private final Crowd crowd;
    private final Random random;

    Nemesis(Ensemble ensemble, Crowd crowd, Random random) {
        this.ensemble = ensemble;
        this.crowd = crowd;
        this.random = random;
    }

    void cause(Fault fault) {
        Node leader = ensemble.leader();
        Node follower = pick(Patience.await("a follower").until(ensemble::followers, some -> !some.isEmpty()));
        System.out.println(Instant.now() + " " + fault + "; leader " + leader.id() + ", follower " + follower.id());
        switch (fault) {
            case KILL_LEADER -> without(leader, Node::kill, Node::start);
            case KILL_FOLLOWER -> without(follower, Node::kill, Node::start);
            case KILL_ALL -> {
                ensemble.killAll();
                ensemble.start();
            }
            case WIPE_FOLLOWER -> without(follower, node -> node.kill().wipe(), Node::start);
            case PAUSE_LEADER -> without(leader, Node::pause, Node::resume);
            case PAUSE_FOLLOWER -> without(follower, Node::pause, Node::resume);
            case STOP_LEADER -> without(leader, Node::stop, Node::start);
            case TRANSFER_LEADER -> ensemble.transferLeadership();
            case ISOLATE_LEADER ->
                unreachable(leader, other -> ensemble.network().cut(leader, other));
            case ISOLATE_FOLLOWER ->
                unreachable(follower, other -> ensemble.network().cut(follower, other));
            case MUTE_LEADER -> unreachable(leader, other -> ensemble.network().cutOneWay(leader, other));
            case DEAFEN_LEADER ->
                unreachable(leader, other -> ensemble.network().cutOneWay(other, leader));
            case CUT_ONE_LINK -> cutOneLink(leader, follower);
            case RESET_LINKS ->
                ensemble.others(leader).forEach(other -> ensemble.network().reset(leader, other));
            case SLOW_SYNCS -> slowSyncs();
            case DEMOTE_AND_PROMOTE -> {
                Node voter = pick(List.of(leader, follower));
                reconfigure(List.of(line(voter, "observer")), List.of());
                crowd.awaitProgressEverywhere();
                reconfigure(List.of(line(voter, "participant")), List.of());
            }
        }
        crowd.awaitProgressEverywhere();
    }

    private Node pick(List<Node> nodes) {
        return nodes.get(random.nextInt(nodes.size()));
    }

    private void without(Node victim, Consumer<Node> harm, Consumer<Node> cure) {
        harm.accept(victim);
        crowd.awaitProgress(node -> node != victim);
        cure.accept(victim);
    }

    private void unreachable(Node victim, Consumer<Node> cutFrom) {
        ensemble.others(victim).forEach(cutFrom);
        Patience.await(victim + " to stop serving").until(() -> !victim.isServing());
        crowd.awaitProgress(node -> node != victim);
        ensemble.network().heal();
    }

    private void cutOneLink(Node leader, Node follower) {
        ensemble.network().cut(leader, follower);
        Patience.await("the cut to be noticed").until(() -> !follower.isServing() || !leader.leads());
        crowd.awaitProgress(node -> true);
        ensemble.network().heal();
    }

    private void slowSyncs() {
        ensemble.nodes().forEach(node -> node.disk().delaySyncs(Duration.ofMillis(random.nextInt(400))));
        crowd.awaitProgressEverywhere();
        // Whatever a slow disk had not finished is in doubt now.
        Node victim = ensemble.leader();
        without(victim, Node::kill, Node::start);
        ensemble.nodes().forEach(node -> node.disk().heal());
    }

    static String line(Node node, String role) {
        return "server." + node.id() + "=" + node.spec(role);
    }

    /** Apache's reconfig request, repeated until it is acknowledged. */
    void reconfigure(List<String> joining, List<String> leaving) {
        Patience.await("reconfig to add " + joining + " and remove " + leaving)
                .ignoreExceptionsInstanceOf(KeeperException.class)
                .until(() -> {
                    ZooKeeperAdmin admin = Clients.superUser(ensemble.leader().address());
                    try {
                        return admin.reconfigure(orNull(joining), orNull(leaving), null, -1, null) != null;
                    } finally {
                        Clients.abandon(admin);
                    }
                });
    }

    private static List<String> orNull(List<String> list) {
        return list.isEmpty() ? null : list;
    }
}
