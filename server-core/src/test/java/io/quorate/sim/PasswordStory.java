package io.quorate.sim;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.LongSupplier;

/**
 * The life of a cluster's session passwords, under clients that lose connect responses and nodes that lag. No session
 * may end in it. A node that runs an earlier release stands for any that cannot check keyed passwords.
 */
enum PasswordStory {
    THERE_AND_BACK {
        @Override
        void play(Cast cast) {
            cast.leaveForeignersBehind();
            cast.restart(cast.follower(), true);
            cast.awaitAllServing();
            cast.expect("KEYING", "KEYED", "UNKEYING", "OPEN");
            cast.roam();
            cast.leaveForeignersBehind();
        }
    },
    AN_OBSERVER_OF_A_FOLLOWER_GOES_BACK {
        @Override
        void play(Cast cast) {
            cast.leaveForeignersBehind();
            cast.restart(cast.world.node(4), true);
            cast.awaitAllServing();
            cast.expect("KEYING", "KEYED", "UNKEYING", "OPEN");
            cast.roam();
        }
    },
    THE_LEADER_CHANGES_WHILE_A_FOREIGNER_WAITS {
        @Override
        void play(Cast cast) {
            cast.leaveForeignersBehind();
            cast.restart(cast.follower(), true);
            cast.awaitPhase("UNKEYING");
            cast.world.leader().order(replica -> replica.transferLeadership(null, result -> {}));
            cast.awaitAllServing();
            cast.expect("KEYING", "KEYED", "UNKEYING", "OPEN");
            cast.roam();
        }
    },
    THE_QUORUM_NEEDS_THE_FOREIGNER {
        @Override
        void play(Cast cast) {
            cast.leaveForeignersBehind();
            SimNode foreigner = cast.follower();
            cast.avoided = foreigner.id;
            cast.restart(foreigner, true);
            cast.awaitPhase("UNKEYING");
            SimNode lost = cast.world.leader();
            lost.stop(false);
            if (!cast.world.agenda.runUntil(Shape.SYNC_LIMIT * Shape.TICK_MILLIS, foreigner::isServing)) {
                throw new Violation("I7 progress: the quorum waits for a node that is kept out");
            }
            lost.start();
            cast.awaitAllServing();
            cast.leaveForeignersBehind();
        }
    },
    A_FOREIGNER_LEADS_A_KEYED_CLUSTER {
        @Override
        void play(Cast cast) {
            cast.leaveForeignersBehind();
            cast.avoided = 3;
            cast.world.nodes.forEach(node -> node.stop(false));
            cast.restart(cast.world.node(3), true);
            cast.world.node(2).start();
            cast.world.await("node 3 to lead", cast.world.node(3)::isLeading);
            cast.world.nodes.forEach(SimNode::start);
            cast.awaitAllServing();
            cast.addClient(() -> 3);
            cast.roam();
            cast.leaveForeignersBehind();
        }
    },
    A_FOREIGNER_THAT_IS_NO_MEMBER_OUTLASTS_A_LEADER {
        @Override
        int spares() {
            return 1;
        }

        @Override
        void play(Cast cast) {
            cast.restart(cast.world.node(5), true);
            cast.awaitAllServing();
            cast.restart(cast.world.node(1), false);
            cast.awaitAllServing();
            cast.world.node(5).stop(false);
            cast.world.leader().order(replica -> replica.transferLeadership(null, result -> {}));
            cast.world.agenda.run(1000);
            cast.world.node(5).start();
            cast.world.agenda.run(10_000);
            cast.awaitAllServing();
            cast.expect();
        }
    };

    int spares() {
        return 0;
    }

    abstract void play(Cast cast);

    /** Says what fails in the first few seeds. */
    String failure() {
        try {
            for (long seed = 0; seed < 5; seed++) {
                play(seed);
            }
            return "not caught";
        } catch (AssertionError failure) {
            return failure.getMessage().lines().findFirst().orElseThrow();
        }
    }

    void play(long seed) {
        Cast cast = new Cast(seed, spares());
        try {
            cast.begin();
            play(cast);
            cast.checkSessions();
        } catch (Violation | RuntimeException e) {
            throw new AssertionError(e + "\nseed " + seed + " " + cast.world.report(), e);
        }
    }

    /** Three voters and an observer that feeds from a follower. Node 1 begins as a foreigner. */
    static final class Cast {
        final World world;

        /** A node that no client dials. */
        long avoided;

        private final Thief thief;
        private final List<SimClient> clients = new ArrayList<>();
        private final List<Long> sessions = new ArrayList<>();

        Cast(long seed, int spares) {
            world = new World(
                    seed,
                    new Shape(
                            3,
                            1,
                            spares,
                            Set.of(),
                            false,
                            true,
                            Shape.Sessions.GLOBAL,
                            false,
                            64 << 10,
                            1 << 30,
                            64,
                            200));
            world.keysPasswords = true;
            thief = new Thief(world);
        }

        void begin() {
            world.node(1).runsEarlierRelease = true;
            world.nodes.forEach(SimNode::start);
            awaitAllServing();
            for (int count = 0; count < 6; count++) {
                addClient(this::nextNode).losesNewPasswords = count % 3;
            }
            world.agenda.run(1000);
            expect();
        }

        SimClient addClient(LongSupplier nodes) {
            SimClient client = world.client(nodes);
            world.await("a session", client::isConnected);
            clients.add(client);
            sessions.add(client.session());
            return client;
        }

        private long nextNode() {
            long node = 1L + world.random.nextInt(world.nodes.size());
            return node == avoided ? nextNode() : node;
        }

        SimNode follower() {
            return world.node(world.leader().id % 3 + 1);
        }

        void restart(SimNode node, boolean foreign) {
            node.stop(false);
            world.agenda.run(600);
            node.runsEarlierRelease = foreign;
            node.start();
        }

        /** Ends with keyed passwords, which every client holds and no guess gets past. */
        void leaveForeignersBehind() {
            world.nodes.stream().filter(SimNode::isForeign).forEach(node -> restart(node, false));
            avoided = 0;
            awaitPhase("KEYING");
            awaitPhase("KEYED");
            int expected = thief.refusals() + world.nodes.size();
            awaitAllServing();
            world.nodes.forEach(node -> thief.tryToTake(sessions.get(0), node));
            world.await("the thief to be refused", () -> thief.refusals() == expected);
            roam();
        }

        /** Every client moves a few times. */
        void roam() {
            for (int round = 0; round < 3; round++) {
                awaitClients();
                clients.forEach(client -> client.process.run(client::disconnect));
                world.agenda.run(50);
            }
            awaitClients();
        }

        private void awaitClients() {
            world.await("every client to connect", () -> clients.stream().allMatch(SimClient::isConnected));
        }

        void awaitAllServing() {
            world.await("every node to serve", () -> world.nodes.stream().allMatch(SimNode::isServing));
        }

        void awaitPhase(String phase) {
            world.await(phase, () -> world.oracle.passwords.phase().equals(phase));
        }

        void expect(String... phases) {
            if (!world.oracle.passwords.phases().equals(List.of(phases))) {
                throw new Violation("the passwords went through " + world.oracle.passwords.phases());
            }
        }

        void checkSessions() {
            awaitClients();
            if (!clients.stream().map(SimClient::session).toList().equals(sessions)) {
                throw new Violation("I12 no session lost: a client has another session than it began with");
            }
        }
    }
}
