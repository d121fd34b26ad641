package io.quorate.acceptance.follow;

import static io.quorate.acceptance.harness.Implementation.QUORATE;
import static org.assertj.core.api.Assertions.assertThat;

import io.quorate.acceptance.harness.Child;
import io.quorate.acceptance.harness.Cli;
import io.quorate.acceptance.harness.Ensemble;
import io.quorate.acceptance.harness.Harness;
import io.quorate.acceptance.harness.Node;
import io.quorate.wire.Zxid;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Under writes, kills the leader, the backup and the store at random, and then destroys the cluster. */
class FollowChaosTest {
    private static final long SEED = Long.getLong("follow.seed", 1);
    private static final int ROUNDS = Integer.getInteger("follow.rounds", 1);
    private static final int POINTS = 20;

    private enum Victim {
        LEADER,
        BACKUP,
        STORE
    }

    @RegisterExtension
    final Harness harness = new Harness();

    @Test
    @Tag("faults")
    void inADirectory() throws Exception {
        survive(Destination.Directory.in(harness.folder()), List.of(), List.of());
    }

    /** It also needs {@code age-keygen}. */
    @Test
    @Tag("tools")
    void encryptedInSeaweedFs() throws Exception {
        String key = harness.folder().resolve("key").toString();
        Child.output(new ProcessBuilder("age-keygen", "-o", key));
        String recipient =
                Child.output(new ProcessBuilder("age-keygen", "-y", key)).strip();
        survive(new Seaweed(harness), List.of("--encrypt-to", recipient), List.of("--identity-file", key));
    }

    private void survive(Destination store, List<String> toWrite, List<String> toRead) throws Exception {
        Random random = new Random(SEED);
        Ensemble ensemble =
                harness.ensemble(3, QUORATE).config("snapCount", 200).start();
        Following backup = new Following(harness, ensemble, store, toWrite.toArray(String[]::new))
                .start()
                .awaitCaughtUp();
        Model model = harness.own(new Model(ensemble.client(), SEED));
        for (int round = 0; round < ROUNDS; round++) {
            List<Victim> victims = new ArrayList<>(List.of(Victim.values()));
            Collections.shuffle(victims, random);
            for (Victim victim : victims) {
                strike(EnumSet.of(victim), ensemble, backup, store, model, random);
            }
            strike(EnumSet.allOf(Victim.class), ensemble, backup, store, model, random);
        }
        model.close();
        backup.awaitCaughtUp();
        ensemble.killAll();
        backup.kill();
        ensemble.nodes().forEach(Node::wipe);

        List<Long> zxids = new ArrayList<>(model.trees().keySet());
        Set<Long> points = new TreeSet<>(List.of(zxids.get(0)));
        for (int index = 1; index < zxids.size(); index++) {
            if (Zxid.epoch(zxids.get(index)) != Zxid.epoch(zxids.get(index - 1))
                    || random.nextInt(zxids.size()) < POINTS) {
                points.addAll(zxids.subList(index - 1, index + 1));
            }
        }
        assertThat(points.stream().map(Zxid::epoch).distinct()).hasSizeGreaterThan(2);
        for (long zxid : points) {
            String restored = harness.folder().toString();
            read(store, toRead, "restore", store.location(), restored, "--at", Zxid.hex(zxid), "--yes")
                    .assertExit(0);
            assertThat(Model.treeIn(store.read("inspect", "tree", restored, "/m", "--json")))
                    .as("the tree at %s", Zxid.hex(zxid))
                    .isEqualTo(model.trees().get(zxid));
        }
        assertThat(read(store, toRead, "inspect", "verify", store.location(), "--deep")
                        .assertExit(0)
                        .err())
                .doesNotContain("gap");
        assertThat(read(store, toRead, "inspect", "history", store.location(), "/m")
                        .assertExit(0)
                        .out())
                .contains("address=127.0.0.1:");

        List<String> restore = new ArrayList<>(List.of("restore", store.location(), "--yes"));
        ensemble.nodes().forEach(node -> restore.add(node.configFile().toString()));
        read(store, toRead, restore.toArray(String[]::new)).assertExit(0);
        assertThat(Model.treeSeenBy(ensemble.start().client()))
                .isEqualTo(model.trees().lastEntry().getValue());
    }

    private static void strike(
            Set<Victim> victims, Ensemble ensemble, Following backup, Destination store, Model model, Random random)
            throws IOException {
        model.awaitWrites(10 + random.nextInt(60));
        if (victims.contains(Victim.STORE)) {
            store.kill();
        }
        Node leader = victims.contains(Victim.LEADER) ? ensemble.leader().kill() : null;
        if (victims.contains(Victim.BACKUP)) {
            backup.kill();
        }
        model.awaitWrites(60 + random.nextInt(60));
        if (leader != null) {
            leader.start();
        }
        if (victims.contains(Victim.STORE)) {
            store.revive();
        }
        if (victims.contains(Victim.BACKUP)) {
            backup.start();
        }
        ensemble.awaitServing();
        backup.awaitCaughtUp();
    }

    private static Cli.Result read(Destination store, List<String> options, String... arguments) {
        return store.read(Stream.concat(Stream.of(arguments), options.stream()).toArray(String[]::new));
    }
}
