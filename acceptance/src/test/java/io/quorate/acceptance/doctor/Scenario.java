package io.quorate.acceptance.doctor;

import io.quorate.acceptance.harness.Node;
import io.quorate.acceptance.harness.Patience;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;

/** An incident. Causing it returns what doctor should say, as {@code cause} or {@code cause@node}. */
enum Scenario {
    ROLLING_RESTART {
        @Override
        List<String> cause(Stage stage) {
            for (Node node : List.of(stage.follower(1), stage.leader(), stage.follower(0))) {
                node.stop();
                node.start().awaitServing();
                stage.awaitWhole();
            }
            return List.of();
        }
    },
    GC_ON_LEADER {
        @Override
        List<String> cause(Stage stage) throws Exception {
            Node node = stage.leader();
            stage.collectUntilOut(node);
            return List.of(at("gc-pause", node));
        }
    },
    GC_ON_FOLLOWER {
        @Override
        List<String> cause(Stage stage) throws Exception {
            Node node = stage.follower(0);
            stage.collectUntilOut(node);
            return List.of(at("gc-pause", node));
        }
    },
    FROZEN_LEADER {
        @Override
        List<String> cause(Stage stage) throws Exception {
            Node node = stage.leader();
            stage.freeze(node);
            return List.of(at("process-stall", node));
        }
    },
    FROZEN_FOLLOWER {
        @Override
        List<String> cause(Stage stage) throws Exception {
            Node node = stage.follower(0);
            stage.freeze(node);
            return List.of(at("process-stall", node));
        }
    },
    STILL_FROZEN {
        @Override
        List<String> cause(Stage stage) {
            Node node = stage.leader();
            node.pause();
            stage.awaitOut(node);
            return List.of(at("process-stall", node));
        }
    },
    SLOW_DISK {
        @Override
        List<String> cause(Stage stage) {
            Node node = stage.follower(1);
            stage.slowDisk(node);
            return List.of(at("slow-fsync", node));
        }
    },
    HUNG_LEADER_DISK {
        @Override
        List<String> cause(Stage stage) {
            Node node = stage.leader();
            node.disk().hangSyncs();
            stage.awaitOut(node);
            return List.of(at("slow-fsync", node));
        }
    },
    FULL_DISK {
        @Override
        List<String> cause(Stage stage) {
            Node node = stage.follower(0);
            node.disk().fill();
            stage.awaitOut(node);
            return List.of(at("disk-full", node));
        }
    },
    ISOLATED_FOLLOWER_TWICE {
        @Override
        List<String> cause(Stage stage) throws Exception {
            Node node = stage.follower(0);
            stage.isolate(node);
            stage.isolate(node);
            return List.of(at("partition", node));
        }
    },
    ISOLATED_LEADERS {
        @Override
        List<String> cause(Stage stage) throws Exception {
            stage.isolate(stage.leader());
            stage.isolate(stage.leader());
            return List.of("partition");
        }
    },
    STILL_ISOLATED {
        @Override
        List<String> cause(Stage stage) {
            Node node = stage.leader();
            stage.ensemble.network().isolate(node);
            stage.awaitOut(node);
            return List.of(at("partition", node));
        }
    },
    ELECTION_PORT_UNNOTICED {
        @Override
        List<String> cause(Stage stage) {
            Node node = stage.follower(0);
            stage.ensemble.network().dropPort(node.electionPort());
            return List.of(at("election-port-blocked", node));
        }
    },
    RESTARTED_BEHIND_FIREWALL {
        @Override
        List<String> cause(Stage stage) throws Exception {
            Node node = stage.ensemble.node(1);
            node.stop();
            stage.ensemble.network().refusePort(node.electionPort());
            node.start();
            Patience.await("its start").until(() -> node.ask("ruok").equals("imok"));
            Stage.hold(Duration.ofSeconds(14));
            return List.of(at("election-port-blocked", node));
        }
    },
    SLOW_SNAPSHOT {
        @Override
        List<String> cause(Stage stage) throws Exception {
            Node leader = stage.leader();
            Node node = stage.follower(0);
            node.stop();
            stage.store(3);
            int logged = leader.log().length();
            stage.ensemble.network().throttle(node, 100_000);
            node.wipe().start();
            Patience.await("a sync that times out")
                    .until(() -> leader.log().substring(logged).matches("(?s).*(Read timed out|initLimit).*"));
            return List.of(at("init-limit", node));
        }
    },
    EXTRA_MEMBERS {
        @Override
        List<String> cause(Stage stage) {
            Node node = stage.follower(0);
            node.stop();
            for (int id : new int[] {8, 9}) {
                node.config("server." + id, "127.0.0.1:" + stage.ensemble.freePort() + ":" + stage.ensemble.freePort());
            }
            node.start();
            Patience.await("its start").until(() -> node.ask("ruok").equals("imok"));
            return List.of(at("config-mismatch", node));
        }
    },
    DUPLICATE_MYID {
        @Override
        List<String> cause(Stage stage) throws Exception {
            Node node = stage.follower(0);
            Node twin = stage.follower(1);
            node.stop();
            // On one host a copied myid also needs the two server lines swapped, or the ports would clash.
            String own = Files.readString(node.configFile())
                    .replace("server." + node.id() + "=", "server.X=")
                    .replace("server." + twin.id() + "=", "server." + node.id() + "=")
                    .replace("server.X=", "server." + twin.id() + "=");
            Files.writeString(node.configFile(), own);
            Files.writeString(node.dataDir().resolve("myid"), twin.id() + "\n");
            node.start();
            Patience.await("its start").until(() -> node.ask("ruok").equals("imok"));
            Stage.hold(Stage.SYNC_LIMIT);
            return List.of(at("config-mismatch", node));
        }
    },
    RESET_LINK {
        @Override
        List<String> cause(Stage stage) throws Exception {
            Node node = stage.follower(1);
            for (int i = 0; i < 4; i++) {
                stage.ensemble.network().reset(node, stage.leader());
                Stage.hold(Duration.ofSeconds(2));
                stage.awaitWhole();
            }
            return List.of(at("flaky-link", node));
        }
    },
    STORM {
        @Override
        List<String> cause(Stage stage) {
            Stage.storm(stage.follower(0), Duration.ofSeconds(20), 100);
            return List.of("reconnect-storm");
        }
    },
    KILLED {
        @Override
        List<String> cause(Stage stage) {
            Node node = stage.leader();
            node.kill();
            stage.awaitOut(node);
            node.start();
            stage.awaitWhole();
            return List.of(at("node-crashed", node));
        }
    },
    STANDALONE_BY_MISTAKE {
        @Override
        List<String> cause(Stage stage) {
            Node node = stage.follower(0);
            node.stop();
            node.members(List.of()).wipe().start().awaitServing();
            return List.of("two-leaders");
        }
    },
    FROZEN_LEADER_AND_SLOW_DISK {
        @Override
        List<String> cause(Stage stage) throws Exception {
            Node leader = stage.leader();
            Node slow = stage.follower(0);
            slow.disk().delaySyncs(Stage.SYNC_LIMIT.multipliedBy(2));
            stage.awaitOut(slow);
            leader.pause();
            Stage.hold(Stage.SYNC_LIMIT.multipliedBy(2));
            leader.resume();
            slow.disk().heal();
            stage.awaitWhole();
            return List.of(at("process-stall", leader), at("slow-fsync", slow));
        }
    },
    FROZEN_AND_ISOLATED_OF_FIVE(5) {
        @Override
        List<String> cause(Stage stage) throws Exception {
            Node frozen = stage.follower(0);
            Node cut = stage.follower(2);
            frozen.pause();
            stage.ensemble.network().isolate(cut);
            stage.awaitOut(frozen, cut);
            Stage.hold(Stage.SYNC_LIMIT);
            frozen.resume();
            stage.ensemble.network().heal();
            stage.awaitWhole();
            return List.of(at("process-stall", frozen), at("partition", cut));
        }
    };

    final int voters;

    Scenario() {
        this(3);
    }

    Scenario(int voters) {
        this.voters = voters;
    }

    abstract List<String> cause(Stage stage) throws Exception;

    private static String at(String cause, Node node) {
        return cause + "@" + node.id();
    }
}
