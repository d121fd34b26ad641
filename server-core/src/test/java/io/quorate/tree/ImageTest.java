package io.quorate.tree;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.quorate.primary.RandomWrites;
import io.quorate.primary.Standalone;
import io.quorate.primary.Write;
import io.quorate.txn.NodeKind;
import io.quorate.txn.Txn;
import io.quorate.wire.MalformedException;
import io.quorate.wire.WireWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ImageTest {
    private record Frozen(
            TreeImage image, List<String> nodes, Map<Long, Integer> sessions, long ephemerals, int acls) {}

    private final Standalone server = new Standalone();

    @Test
    void theEmptyTreeIsAsLongAsApachesAndHasItsDigest() {
        DataTree empty = new DataTree(TreeSettings.defaults());
        int headerSealsAndTrailers = 16 + 13 + 54;

        assertThat(Images.bytesOf(empty)).hasSize(478 - headerSealsAndTrailers);
        assertThat(empty.digest()).isEqualTo(1371985504L);
        assertThat(empty.find("/").cversion()).isEqualTo(-1);
        assertThat(empty.approximateDataSize()).isEqualTo(44);
    }

    /** Loading computes each checksum afresh, so equal digests also prove those that were amended. */
    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3})
    void overlappingImagesEachKeepTheirMoment(long seed) {
        RandomWrites writes = new RandomWrites(seed);
        Random random = new Random(seed);
        List<Frozen> open = new ArrayList<>();
        DataTree tree = server.tree;
        for (int count = 0; count < 3000; count++) {
            server.attempt(writes.next(server));
            if (random.nextInt(60) == 0) {
                open.add(new Frozen(
                        tree.freeze(),
                        Images.describe(tree),
                        Map.copyOf(tree.sessions()),
                        tree.ephemeralCount(),
                        tree.aclCount()));
            }
            if (!open.isEmpty() && random.nextInt(45) == 0) {
                verifyAndClose(open.remove(random.nextInt(open.size())), random);
            }
        }
    }

    private static void verifyAndClose(Frozen frozen, Random random) {
        try (TreeImage image = frozen.image()) {
            byte[] bytes = Images.bytesOf(image, 1 + random.nextInt(300));
            DataTree loaded = Images.load(bytes, 1 + random.nextInt(200), image.zxid(), 0);

            assertThat(Images.describe(loaded)).isEqualTo(frozen.nodes());
            assertThat(loaded.sessions()).isEqualTo(frozen.sessions());
            assertThat(loaded.ephemeralCount()).isEqualTo(frozen.ephemerals());
            assertThat(loaded.aclCount()).isEqualTo(frozen.acls());
            assertThat(loaded.digest()).isEqualTo(image.digest());
            assertThat(image.nodesWritten())
                    .isEqualTo(image.nodeCount())
                    .isEqualTo(frozen.nodes().size());
        }
    }

    /** The fuzziest snapshot of all is one that already holds every transaction that is replayed over it. */
    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4, 5, 6})
    void replayOverALaterImageEndsInTheSameTree(long seed) {
        RandomWrites writes = new RandomWrites(seed);
        List<Txn> log = new ArrayList<>();
        for (int count = 0; count < 600; count++) {
            log.add(server.propose(writes.next(server)));
        }
        server.commit();
        List<Txn> replayed = log.subList(400, log.size());

        DataTree fuzzy = Images.load(
                Images.bytesOf(server.tree), 1 << 20, replayed.get(0).zxid() - 1, server.tree.lastZxid());
        replayed.forEach(txn -> fuzzy.apply(txn, TreeListener.NONE));

        assertThat(Images.describe(fuzzy)).isEqualTo(Images.describe(server.tree));
        assertThat(fuzzy.ephemeralCount()).isEqualTo(server.tree.ephemeralCount());
        assertThat(fuzzy.approximateDataSize()).isEqualTo(server.tree.approximateDataSize());
        assertThat(fuzzy.digest()).isEqualTo(server.tree.digest());
        assertThat(fuzzy.digestMismatches()).isZero();
    }

    @Test
    void aMissedTransactionShowsAsADigestMismatch() {
        DataTree lagging = new DataTree(TreeSettings.defaults());
        server.propose(Write.createNode("/missed"));
        Txn next = server.propose(Write.createNode("/next"));
        lagging.apply(next, TreeListener.NONE);

        assertThat(lagging.digestMismatches()).isEqualTo(1);
        assertThat(lagging.firstMismatchZxid()).isEqualTo(next.zxid());
    }

    @Test
    void aNodeWhoseAclTheImageLacksIsClosed() {
        byte[] image = Images.bytesOf(new DataTree(TreeSettings.defaults()));
        image[15] = 99;
        DataTree tree = Images.load(image, 1000, 0, 0);

        assertThat(tree.permits(tree.find("/zookeeper/config").acl(), 31, List.of()))
                .isFalse();
    }

    @Test
    void aSessionOfServer255IsNotTakenForATtl() {
        server.session = 0xff00_0000_0001_0000L;
        server.run(Write.openSession(1000), Write.createNode("/owned", "", Write.EPHEMERAL));
        server.run(Write.createTtl("/timed", Write.TTL, 5));
        DataTree loaded = Images.load(Images.bytesOf(server.tree), 1000, 0, 0);

        assertThat(loaded.find("/owned").kind()).isEqualTo(NodeKind.EPHEMERAL);
        assertThat(loaded.find("/timed").ttlMillis()).isEqualTo(5);
    }

    @Test
    void theLoaderStopsAtTheTerminator() {
        byte[] image = Images.bytesOf(server.tree);
        byte[] followed = new WireWriter()
                .writeRaw(image)
                .writeRaw("signature".getBytes(UTF_8))
                .toByteArray();

        assertThat(new TreeLoader(TreeSettings.defaults()).feed(followed, 0, followed.length))
                .isEqualTo(image.length);
        assertThatThrownBy(() -> Images.load(Arrays.copyOf(image, image.length - 1), 7, 0, 0))
                .isInstanceOf(MalformedException.class);
    }

    @Test
    void aDamagedImageLoadsOrIsMalformed() {
        RandomWrites writes = new RandomWrites(1);
        for (int count = 0; count < 100; count++) {
            server.attempt(writes.next(server));
        }
        byte[] sound = Images.bytesOf(server.tree);
        Random random = new Random(1);
        int refused = 0;
        for (int count = 0; count < 3000; count++) {
            byte[] damaged = sound.clone();
            damaged[random.nextInt(damaged.length)] = (byte) (random.nextBoolean() ? '/' : random.nextInt());
            try {
                Images.load(damaged, 1 + random.nextInt(500), 0, 0).setConfig("text", 1, 1);
            } catch (MalformedException e) {
                refused++;
            }
        }
        assertThat(refused).isBetween(100, 2900);
    }

    @Test
    void anImageThatWasClosedCannotPassForComplete() {
        TreeImage image = server.tree.freeze();
        image.close();

        assertThatThrownBy(() -> Images.bytesOf(image, 1 << 20)).isInstanceOf(IllegalStateException.class);
    }
}
