package io.quorate.cli.backup.follow;

import static io.quorate.cli.Output.quorate;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.exceptionfactory.jagged.x25519.X25519KeyPairGenerator;
import io.quorate.agent.api.ApiJson;
import io.quorate.cli.Output;
import io.quorate.cli.inspect.NodeFiles;
import io.quorate.cli.store.About;
import io.quorate.cli.store.Heartbeat;
import io.quorate.cli.store.ObjectStore;
import io.quorate.cli.store.Packing;
import io.quorate.cli.store.StoreOptions;
import io.quorate.cli.store.catalog.Base;
import io.quorate.cli.store.catalog.Catalog;
import io.quorate.cli.store.catalog.History;
import io.quorate.cli.store.catalog.Retention;
import io.quorate.storage.disk.LocalDisk;
import io.quorate.storage.history.Cursor;
import io.quorate.storage.snapshot.SnapshotWriter;
import io.quorate.tree.DataTree;
import io.quorate.tree.TreeListener;
import io.quorate.tree.TreeSettings;
import io.quorate.txn.Txn;
import io.quorate.wire.Acl;
import io.quorate.wire.OpCode;
import io.quorate.wire.WireWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPair;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the commands make of stores that are written here by hand. Transaction n creates /n. */
class StoreTest {
    private static final Instant NOON = Instant.parse("2025-03-01T12:00:00Z");

    @TempDir
    Path folder;

    private Path root;
    private ObjectStore store;
    private Packing packing = new Packing(List.of());
    private DataTree tree = new DataTree(TreeSettings.defaults());
    private History history;
    private int histories;

    @BeforeEach
    void begin() {
        root = folder.resolve("store");
        store = new StoreOptions().open(root.toString(), Map.of());
    }

    private void history(History.Origin origin, int second) throws IOException {
        history = new History(++histories, origin, 7);
        base(second);
    }

    private void base(int second) throws IOException {
        Path image = SnapshotWriter.save(new LocalDisk(), folder, tree, tree.lastZxid())
                .path();
        Base base = new Base(history, tree.lastZxid(), NOON.plusSeconds(second).toEpochMilli(), packing.suffix());
        store.put(base.key(), packing.pack(Files.readAllBytes(image)));
    }

    /** Stores one segment with a transaction for each stamp, and returns its file. */
    private Path segment(int... seconds) throws IOException {
        long after = tree.lastZxid();
        Batch batch = new Batch();
        for (int second : seconds) {
            long zxid = tree.lastZxid() + 1;
            WireWriter out = new WireWriter().writeLong(5).writeInt(1).writeLong(zxid);
            out.writeLong(NOON.plusSeconds(second).toEpochMilli()).writeInt(OpCode.CREATE);
            Txn txn = new Txn(out.writeString("/" + zxid)
                    .writeString("secret")
                    .writeAcls(Acl.OPEN)
                    .writeBool(false)
                    .writeInt(-1)
                    .toByteArray());
            tree.apply(txn, TreeListener.NONE);
            batch.add(txn);
        }
        String key = batch.segment(history, after, packing.suffix()).key();
        store.put(key, packing.pack(Batch.log(after, batch.records())));
        return root.resolve(key);
    }

    private Output at(Object point) {
        return quorate(
                "restore", root, "--json", "--at", point instanceof Integer second ? NOON.plusSeconds(second) : point);
    }

    private static String zxid(Output output) throws IOException {
        return output.exits(0).json().at("/plan/zxid").asText();
    }

    @Test
    void aTimeIsFoundInsideAndBetweenSegments() throws IOException {
        history(History.Origin.START, 0);
        segment(10, 20, 30);
        base(35);
        segment(40, 50);
        assertThat(List.of(zxid(at(5)), zxid(at(20)), zxid(at(33)), zxid(at(45))))
                .containsExactly("0x0", "0x2", "0x3", "0x4");
        assertThat(at(-1).exits(1).err()).contains("do not reach back");
        assertThat(at(60).exits(0).err()).contains("ends at 0x5, and may lack");
        assertThat(at("0x6").exits(1).err()).contains("it holds 0x0 to 0x5");
        assertThat(quorate("inspect", "log", root, "--json").exits(0).column("path"))
                .containsExactly("/1", "/2", "/3", "/4", "/5");
        quorate("inspect", "diff", root + "@0x5", root).exits(0);
        quorate("inspect", "diff", root + "@0x4", root).exits(1);
        quorate("inspect", "repair", root).exits(2);
    }

    @Test
    void aTimeThatCameTwiceIsNamedWithItsZxids() throws IOException {
        history(History.Origin.START, 0);
        segment(10, 20);
        segment(30, 40);
        segment(22, 23);
        segment(50);
        assertThat(at(25).exits(1).err()).contains("ambiguous", "0x2 (", "0x6 (");
        assertThat(zxid(at(15))).isEqualTo("0x1");
        assertThat(zxid(at(45))).isEqualTo("0x6");
    }

    @Test
    void noPointIsTakenFromAcrossAGapOrALostObject() throws IOException {
        history(History.Origin.START, 0);
        segment(10);
        Files.delete(segment(20));
        history(History.Origin.GAP, 30);
        segment(40);
        Files.delete(segment(50));
        segment(60);
        assertThat(at(25).exits(1).err()).contains("breaks off, after 0x1");
        assertThat(at(55).exits(1).err()).contains("breaks off, after 0x3");
        assertThat(zxid(at(35))).isEqualTo("0x2");
        assertThat(quorate("restore", root).exits(1).err()).contains("does not lead to 0x5", "0x0 to 0x1, 0x2 to 0x3");
        assertThat(quorate("inspect", "log", root).exits(1).err()).contains("gap from 0x1 to 0x2");
        quorate("inspect", "verify", root).exits(1);
    }

    @Test
    void anOlderBaseStandsInForADamagedOneAndLogFetchesOnlyWhatItShows() throws IOException {
        history(History.Origin.START, 0);
        Path first = segment(10, 20);
        base(25);
        segment(30);
        Path newest = root.resolve(Catalog.of(store.list()).newest().lastBase().key());
        NodeFiles.flipBit(newest, 40);
        assertThat(at("0x3").exits(0).err()).contains("trying an older base");
        quorate("inspect", "verify", root).exits(1);

        NodeFiles.flipBit(newest, 40);
        NodeFiles.flipBit(first, 40);
        assertThat(at("0x1").exits(1).err()).contains("cannot be read", "--at 0x0");
        for (Object from : List.of("0x3", NOON.plusSeconds(21))) {
            assertThat(quorate("inspect", "log", root, "--json", "--from", from)
                            .exits(0)
                            .column("path"))
                    .containsExactly("/3");
        }
    }

    @Test
    void aLostEndIsKnownFromTheHeartbeat() throws IOException {
        history(History.Origin.START, 0);
        segment(10);
        store.put(Heartbeat.KEY, ApiJson.write(new Heartbeat(1, 1, "w", "h", 1, true, history.folder(), 2, 0, 0)));
        assertThat(quorate("restore", root).exits(1).err()).contains("has lost objects", "--at 0x1");
        quorate("inspect", "verify", root).exits(1);
        at("0x1").exits(0);
    }

    @Test
    void aWriterThatHasNotCaughtUpLeavesTheSignOfALostEnd() throws Exception {
        history(History.Origin.START, 0);
        segment(10);
        store.put(Heartbeat.KEY, ApiJson.write(new Heartbeat(1, 1, "w", "h", 1, true, history.folder(), 2, 0, 0)));
        Base base = Catalog.of(store.list()).newest().lastBase();
        Lease lease = Lease.take(store, Clock.SYSTEM, Thread::sleep, "next", "h", 0);
        lease.beat(new Shipper.Lead(base, false, Cursor.atSnapshot(1), Long.MIN_VALUE, 0), false);
        assertThat(quorate("restore", root).exits(1).err()).contains("has lost objects", "--at 0x1");

        segment(20, 30);
        lease.beat(new Shipper.Lead(base, false, Cursor.atSnapshot(3), Long.MIN_VALUE, 0), true);
        assertThat(Heartbeat.read(store).zxid()).isEqualTo(3);
        quorate("restore", root).exits(0);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2})
    void aLostObjectIsFoundThoughALaterBaseCoversIt(int lost) throws IOException {
        history(History.Origin.START, 0);
        List<Path> files = List.of(segment(10), segment(20), segment(30));
        base(35);
        quorate("inspect", "verify", root).exits(0);
        Files.delete(files.get(lost));
        String loss = "has lost the transactions after 0x" + lost + " and up to 0x" + (lost + 1);
        assertThat(quorate("inspect", "verify", root).exits(1).out())
                .contains(loss)
                .doesNotContain("nothing is lost", " in log.");
        assertThat(quorate("inspect", "log", root).exits(1).err()).contains(loss);
        quorate("restore", root).exits(0);
    }

    @Test
    void aWriterSaysThatItResumesBehindAHole() throws IOException {
        history(History.Origin.START, 0);
        segment(10);
        Files.delete(segment(20));
        segment(30);
        List<String> news = new ArrayList<>();
        Shipping shipping =
                new Shipping(store, packing, new Retention(1000), null, folder, Clock.SYSTEM, new Random(1), news::add);
        try (Shipper shipper = new Shipper(shipping, new Merger(shipping), Catalog.of(store.list()))) {
            assertThat(shipper.lead().needsBase()).isTrue();
        }
        assertThat(news).singleElement().asString().contains("has lost objects", "only 0x0 to 0x1");
    }

    @ParameterizedTest
    @ValueSource(ints = {-1, 0, 1, 2})
    void aRunningWriterNoticesALostObjectAndWantsABase(int lost) throws Exception {
        history(History.Origin.START, 0);
        Path base = root.resolve(Catalog.of(store.list()).newest().lastBase().key());
        new About(null, null, List.of()).write(store, history);
        List<Path> files = List.of(base, segment(10), segment(20));
        List<String> news = new ArrayList<>();
        Shipping shipping =
                new Shipping(store, packing, new Retention(1000), null, folder, Clock.SYSTEM, new Random(1), news::add);
        try (Shipper shipper = new Shipper(shipping, new Merger(shipping), Catalog.of(store.list()));
                Keeper keeper = new Keeper(shipping, shipper)) {
            if (lost >= 0) {
                Files.delete(files.get(lost));
            }
            keeper.step();
            assertThat(keeper.needsBase(shipper.lead())).isEqualTo(lost >= 0);
        }
        assertThat(news).hasSize(lost >= 0 ? 1 : 0).allMatch(line -> line.contains("no longer restores 0x2"));
    }

    @Test
    void anEmptiedStoreIsNotTakenForANode() throws IOException {
        Files.createDirectories(root);
        assertThat(quorate("restore", root).exits(1).err())
                .contains(root + " is empty")
                .doesNotContain("version-2");
    }

    @Test
    void aDamagedBaseHidesNoTransactionsAndLostOnesAreNamed() throws IOException {
        history(History.Origin.START, 0);
        segment(10, 20);
        base(25);
        segment(30);
        store.put(Heartbeat.KEY, ApiJson.write(new Heartbeat(1, 1, "w", "h", 1, true, history.folder(), 3, 0, 0)));
        List<Base> bases = Catalog.of(store.list()).newest().bases();
        NodeFiles.flipBit(root.resolve(bases.get(0).key()), 40);
        Output log = quorate("inspect", "log", root, "--json").exits(0);
        assertThat(log.column("path")).containsExactly("/1", "/2", "/3");
        assertThat(log.err()).contains(bases.get(0).key() + " cannot be read");
        assertThat(quorate("inspect", "history", root, "/1").exits(0).out()).contains("created");
        assertThat(quorate("inspect", "verify", root).exits(1).out()).contains("bad-snapshot");

        NodeFiles.flipBit(root.resolve(bases.get(1).key()), 40);
        assertThat(quorate("inspect", "verify", root).exits(1).err()).contains("cannot be read");
        for (Base base : bases) {
            store.delete(base.key());
        }
        assertThat(quorate("restore", root).exits(1).err()).contains("lost every base");
    }

    @Test
    void aZxidThatWasUsedTwiceNeedsItsHistory() throws IOException {
        history(History.Origin.START, 0);
        segment(10, 20);
        History first = history;
        tree = new DataTree(TreeSettings.defaults());
        history(History.Origin.RESTORED, 30);
        segment(40);
        assertThat(at("0x1").exits(1).err()).contains("ambiguous", first.folder(), history.folder());
        assertThat(zxid(quorate("restore", root, "--json"))).isEqualTo("0x1");
        assertThat(zxid(quorate("restore", root.resolve(first.folder()) + "/", "--json")))
                .isEqualTo("0x2");
        assertThat(quorate("inspect", "log", root).exits(0).err()).contains("restored since", first.folder());
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anObjectThatHasChangedNeverGivesAnotherTree(boolean encrypted) throws Exception {
        Path key = encrypt();
        packing = encrypted ? packing : new Packing(List.of());
        history(History.Origin.START, 0);
        Path file = segment(10, 20, 30);
        String tree = quorate("inspect", "tree", root, "--json", "--identity-file", key)
                .exits(0)
                .out();
        byte[] sound = Files.readAllBytes(file);
        Random random = new Random(1);
        for (int attempt = 0; attempt < 20; attempt++) {
            byte[] changed =
                    Arrays.copyOf(sound, attempt % 2 == 0 ? sound.length : 1 + random.nextInt(sound.length - 1));
            changed[random.nextInt(changed.length)] ^= (byte) (attempt % 2 == 0 ? 4 : 0);
            Files.write(file, changed);
            Output output = quorate("inspect", "tree", root, "--json", "--identity-file", key);
            assertThat(output.exit() == 0 ? output.out() : output.err())
                    .containsAnyOf(tree, file.getFileName() + " cannot be read");
        }
    }

    private Path encrypt() throws Exception {
        KeyPair pair = new X25519KeyPairGenerator().generateKeyPair();
        packing = Packing.to(List.of(pair.getPublic().toString()));
        String other = new String(
                new X25519KeyPairGenerator().generateKeyPair().getPrivate().getEncoded(), UTF_8);
        return Files.writeString(
                folder.resolve("key"),
                "\uFEFF# keys\r\n" + other + "\r\n\r\n "
                        + new String(pair.getPrivate().getEncoded(), UTF_8) + " \r\n");
    }

    @Test
    void anEncryptedStoreNeedsItsKeyAndStaysEncrypted() throws Exception {
        Path key = encrypt();
        history(History.Origin.START, 0);
        segment(10);
        quorate("restore", root, "--identity-file", key).exits(0);
        assertThat(quorate("restore", root).exits(2).err()).contains("--identity-file");
        assertThat(quorate("restore", root, "--identity-file", encrypt())
                        .exits(1)
                        .err())
                .contains("no key in --identity-file opens it");
        assertThat(quorate("backup", "--follow", root, "-s", "127.0.0.1:1")
                        .exits(3)
                        .err())
                .contains("--encrypt-to is missing");
        assertThat(quorate("backup", "--follow", root, "--encrypt-to", key)
                        .exits(2)
                        .err())
                .contains("public key")
                .doesNotContain("SECRET-KEY");
    }

    /** Sizes around age's chunk of 64 KiB, in both directions. */
    @Test
    @Tag("tools")
    void ageAndGzipOpenAnObjectAndMakeOne() throws Exception {
        shell("age-keygen -o key && age-keygen -y key > recipients");
        packing = Packing.to(List.of(folder.resolve("recipients").toString()));
        Random random = new Random(1);
        int overhead = new Packing(List.of()).pack(bytes(random, 65_500)).length - 65_500;
        for (int size : new int[] {0, 65_535 - overhead, 65_536 - overhead, 65_537 - overhead, 300_000}) {
            byte[] content = bytes(random, size);
            Files.write(folder.resolve("object"), packing.pack(content));
            shell("age -d -i key object > plain.gz && gzip -df plain.gz");
            assertThat(folder.resolve("plain")).hasBinaryContent(content);
        }
        history(History.Origin.START, 0);
        Path file = segment(10, 20);
        shell("age -d -i key " + file + " | gzip -d > log.1 && gzip < log.1 | age -R recipients > " + file);
        assertThat(quorate("inspect", "log", folder.resolve("log.1"), "--json")
                        .exits(0)
                        .column("path"))
                .containsExactly("/1", "/2");
        quorate("restore", root, "--identity-file", folder.resolve("key")).exits(0);
    }

    private static byte[] bytes(Random random, int size) {
        byte[] bytes = new byte[size];
        random.nextBytes(bytes);
        return bytes;
    }

    private void shell(String command) throws Exception {
        Process process = new ProcessBuilder("sh", "-c", command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).as(output).isZero();
    }

    @Test
    void mistakesAreRefusedBeforeAnythingIsWritten() throws IOException {
        Files.writeString(folder.resolve("notes.txt"), "mine");
        assertThat(quorate("backup", "--follow", folder, "-s", "127.0.0.1:1")
                        .exits(3)
                        .err())
                .contains("holds other things");
        quorate("backup", root, "--keep", "1d").exits(2);
        quorate("backup", "--follow", root, "--keep", "0").exits(2);
        quorate("backup", "--follow", root, "--metrics", "many").exits(2);
        quorate("backup", "--follow", "gs://bucket/prefix").exits(2);
        quorate("backup", "--follow", "s3:///prefix").exits(2);
        Path node = new NodeFiles(folder.resolve("node")).create("/a", "").done();
        assertThat(quorate("backup", "--follow", root, "--from", node).exits(2).err())
                .contains("-s");
        assertThat(root).doesNotExist();
    }
}
