package io.quorate.cli.backup.follow;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.quorate.cli.output.CliException;
import io.quorate.cli.store.Packing;
import io.quorate.cli.store.catalog.Base;
import io.quorate.cli.store.catalog.Catalog;
import io.quorate.cli.store.catalog.History;
import io.quorate.cli.store.catalog.Retention;
import io.quorate.cli.store.catalog.Segment;
import io.quorate.cli.store.catalog.Shelf;
import io.quorate.storage.history.Cursor;
import io.quorate.storage.log.LogFormat;
import io.quorate.txn.Txn;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.zip.GZIPInputStream;

/**
 * One seeded run of the production parts of {@code backup --follow}. Processes are killed, frozen and started beside one
 * another, the store fails, leaders change, logs are purged, the cluster is restored and the follower's clock leaps. Then all
 * heals. Each failure begins with the name of the rule that was broken.
 */
final class FollowStorm {
    private static final long KEEP_MILLIS = 20_000;
    private static final int EVENTS = 300;

    private final Random random;
    private final Path scratch;
    private final FakeCluster cluster;
    private final FakeStore store;
    private final List<Run> runs = new ArrayList<>();
    private final Map<FakeCluster.State, Long> everHeld = new HashMap<>();
    private final Map<String, byte[]> unpacked = new HashMap<>();
    private final boolean hasIds;
    private final boolean purgesAll;
    private final boolean restores;
    private boolean restored;

    /** One process. */
    private final class Run {
        final Lease lease;
        final Merger merger;
        final Shipper shipper;
        final Keeper keeper;

        Run(Lease lease) throws IOException {
            this.lease = lease;
            Shipping shipping = new Shipping(
                    store,
                    new Packing(List.of()),
                    new Retention(KEEP_MILLIS),
                    cluster,
                    scratch,
                    cluster,
                    random,
                    news -> {});
            merger = new Merger(shipping);
            shipper = new Shipper(shipping, merger, Catalog.of(store.list()));
            keeper = new Keeper(shipping, shipper);
        }

        void step(int part) throws InterruptedException {
            try {
                switch (part) {
                    case 0 -> lease.beat(shipper.lead(), false);
                    case 1 -> merger.step();
                    case 2 -> keeper.step();
                    default -> shipper.step();
                }
            } catch (IOException e) {
                cluster.pass(100);
            } catch (CliException e) {
                require(e.getMessage().contains("another process"), "LIVE", e.getMessage());
                runs.remove(this);
            }
        }
    }

    FollowStorm(long seed, Path scratch) {
        random = new Random(new Random(seed).nextLong());
        this.scratch = scratch;
        hasIds = random.nextBoolean();
        purgesAll = random.nextInt(3) == 0;
        restores = random.nextInt(3) == 0;
        cluster = new FakeCluster(random, hasIds);
        store = new FakeStore(random);
    }

    void run() throws IOException, InterruptedException {
        for (int event = 0; event < EVENTS; event++) {
            happen();
            if (event % 10 == 0) {
                check();
            }
        }
        store.failurePercent = 0;
        cluster.heal();
        cluster.followerClockError = 0;
        for (int turn = 0; turn < 100; turn++) {
            if (runs.isEmpty()) {
                start();
            }
            cluster.write();
            cluster.pass(500);
            for (int part = 0; part < 4; part++) {
                for (Run run : List.copyOf(runs)) {
                    run.step(part);
                }
            }
            require(runs.size() <= 1, "ONE_WRITER", runs.size() + " go on writing");
        }
        checkEnd(check());
    }

    private void happen() throws InterruptedException {
        int dice = random.nextInt(100);
        if (dice < 25) {
            cluster.write();
        } else if (dice < 27) {
            cluster.elect();
        } else if (dice < 30) {
            // Unless the run says otherwise, two nodes keep all their logs, and one of those is always fit.
            cluster.purge(purgesAll ? random.nextInt(3) : 0);
        } else if (dice < 31 && restores && (hasIds || everyEndHasAFingerprint())) {
            cluster.restore();
            restored = true;
        } else if (dice < 34) {
            store.failurePercent = List.of(0, 0, 20, 100).get(random.nextInt(4));
        } else if (dice < 35) {
            store.carryOutLatePuts();
        } else if (dice < 36) {
            cluster.followerClockError = (random.nextInt(3) - 1) * 10L * KEEP_MILLIS;
        } else if (dice < 38 && !runs.isEmpty()) {
            runs.remove(random.nextInt(runs.size()));
        } else if (dice < 40 || runs.isEmpty()) {
            start();
        } else {
            runs.get(random.nextInt(runs.size())).step(random.nextInt(6));
        }
    }

    private boolean everyEndHasAFingerprint() {
        Shelf shelf = Catalog.of(store.objects.keySet()).newest();
        return shelf != null
                && !shelf.segments().isEmpty()
                && runs.stream()
                        .map(run -> run.shipper.lead())
                        .allMatch(lead -> lead != null && lead.cursor().fingerprint() != Cursor.UNKNOWN);
    }

    /** While a newcomer watches, the others beat or are frozen. */
    private void start() throws InterruptedException {
        boolean othersBeat = random.nextBoolean();
        boolean contested = othersBeat && store.failurePercent == 0;
        try {
            Lease lease = Lease.take(
                    store,
                    cluster,
                    millis -> {
                        cluster.pass(millis);
                        for (Run run : othersBeat ? List.copyOf(runs) : List.<Run>of()) {
                            run.step(0);
                        }
                    },
                    "writer " + random.nextLong(),
                    "host",
                    KEEP_MILLIS);
            require(!contested || runs.isEmpty(), "ONE_WRITER", "a newcomer displaced a live writer");
            runs.add(new Run(lease));
        } catch (IOException | CliException didNotStart) {
            cluster.pass(100);
        }
    }

    /** Returns the state at the end of the store. */
    private FakeCluster.State check() throws IOException {
        Catalog catalog = Catalog.of(store.objects.keySet());
        Set<FakeCluster.State> held = new HashSet<>();
        FakeCluster.State end = null;
        for (Shelf shelf : catalog.shelves()) {
            for (Base base : shelf.bases()) {
                end = replay(shelf, base, held);
            }
            require(shelf.baseFor(shelf.end()) != null, "NO_HOLE", shelf + " does not lead to its end");
            History.Origin origin = shelf.history().origin();
            require(
                    origin != History.Origin.RESTORED || restored,
                    "TRUE_ALARM",
                    "no restore came before " + shelf.history());
            require(
                    origin != History.Origin.GAP || purgesAll || restored,
                    "TRUE_ALARM",
                    "a node had what came before " + shelf.history());
        }
        for (FakeCluster.State state : held) {
            require(cluster.committed.containsKey(state), "EXACT", state + " was never committed");
            everHeld.put(state, cluster.committed.get(state));
        }
        everHeld.forEach((state, millis) -> require(
                held.contains(state) || millis <= cluster.trueMillis() - KEEP_MILLIS,
                "KEPT",
                state + " is gone too soon"));
        return end;
    }

    private FakeCluster.State replay(Shelf shelf, Base base, Set<FakeCluster.State> held) throws IOException {
        FakeCluster.State state =
                new FakeCluster.State(base.zxid(), Long.parseLong(new String(unpack(base.key()), UTF_8)));
        held.add(state);
        for (Segment segment : shelf.path(base.zxid(), shelf.reach(base))) {
            ByteBuffer log = ByteBuffer.wrap(unpack(segment.key())).position(LogFormat.FILE_HEADER_BYTES);
            while (log.hasRemaining()) {
                byte[] bytes =
                        new byte[log.position(log.position() + Long.BYTES).getInt()];
                log.get(bytes).get();
                Txn txn = new Txn(bytes);
                if (txn.zxid() > state.zxid()) {
                    state = state.after(txn);
                    held.add(state);
                }
            }
        }
        require(
                state.zxid() == shelf.reach(base),
                "EXACT",
                "the segments end at " + state + ", and not where their names say");
        return state;
    }

    private byte[] unpack(String key) throws IOException {
        if (!unpacked.containsKey(key)) {
            try (InputStream in = new GZIPInputStream(new ByteArrayInputStream(store.objects.get(key)))) {
                unpacked.put(key, in.readAllBytes());
            }
        }
        return unpacked.get(key);
    }

    private void checkEnd(FakeCluster.State end) {
        require(cluster.now().equals(end), "LIVE", "the store ends at " + end + " and the cluster at " + cluster.now());
        Catalog catalog = Catalog.of(store.objects.keySet());
        long newest = catalog.newest().lastBase().millis();
        require(Math.abs(cluster.trueMillis() - newest) < KEEP_MILLIS, "BOUNDED", "no base was taken lately");
        long old = catalog.shelves().stream()
                .flatMap(shelf -> shelf.segments().stream())
                .filter(segment -> segment.maxMillis() < cluster.trueMillis() - 3 * KEEP_MILLIS)
                .count();
        require(old == 0, "BOUNDED", old + " old segments remain");
    }

    private static void require(boolean holds, String rule, String detail) {
        if (!holds) {
            throw new AssertionError(rule + ": " + detail);
        }
    }
}
