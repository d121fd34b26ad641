package io.quorate.acceptance.compat;

import io.quorate.acceptance.harness.Unchecked;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.apache.zookeeper.AddWatchMode;
import org.apache.zookeeper.AsyncCallback;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.CreateOptions;
import org.apache.zookeeper.Op;
import org.apache.zookeeper.Watcher.WatcherType;
import org.apache.zookeeper.ZooDefs.Ids;
import org.apache.zookeeper.ZooDefs.Perms;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.data.ACL;
import org.apache.zookeeper.data.Id;
import org.apache.zookeeper.server.auth.DigestAuthenticationProvider;

/** Requests of every kind, on so few paths that they often meet. What is sent depends on the seed alone. */
final class RandomRequests {
    private static final long HOUR_MILLIS = 3_600_000;

    private final Random random;
    private final String top;

    RandomRequests(Random random, String top) {
        this.random = random;
        this.top = top;
    }

    /** Sends one request without waiting. False if the next has to wait for it, to get an answer that is certain. */
    boolean send(Actor actor) {
        String path = path();
        int kind = random.nextInt(20);
        if (kind == 0) {
            List<ACL> acl = acl();
            int version = version();
            actor.client.setACL(path, acl, version, actor, label("setACL", path, acl, version));
            // Apache judges later writes by the old ACL for as long as this one is in flight.
            return false;
        }
        if (kind < 11) {
            write(actor, path);
        } else {
            read(actor, path);
        }
        return true;
    }

    private void write(Actor actor, String path) {
        ZooKeeper client = actor.client;
        byte[] data = data();
        List<ACL> acl = acl();
        CreateMode mode = mode();
        int version = version();
        switch (random.nextInt(10)) {
            case 0, 1 -> {
                CreateMode plain = mode.isTTL() ? CreateMode.PERSISTENT : mode;
                client.create(
                        path,
                        data,
                        acl,
                        plain,
                        (AsyncCallback.StringCallback) actor,
                        label("create", path, plain, acl));
            }
            case 2, 3 -> client.create(path, data, acl, mode, actor, label("create2", path, mode, acl), ttl(mode));
            case 4, 5 -> client.setData(path, data, version, actor, label("setData", path, version));
            case 6, 7 -> client.delete(path, version, actor, label("delete", path, version));
            default -> multi(actor, false);
        }
    }

    private void read(Actor actor, String path) {
        ZooKeeper client = actor.client;
        Actor watcher = random.nextBoolean() ? actor : null;
        WatcherType type = pick(WatcherType.values());
        AddWatchMode mode = pick(AddWatchMode.values());
        switch (random.nextInt(14)) {
            case 0, 1 -> client.exists(path, watcher, actor, label("exists", path, watcher != null));
            case 2, 3 -> client.getData(path, watcher, actor, label("getData", path, watcher != null));
            case 4 -> client.getChildren(path, watcher, actor, label("getChildren2", path, watcher != null));
            case 5 ->
                client.getChildren(
                        path,
                        watcher,
                        (code, at, request, names) -> actor.note(code, request, names),
                        label("getChildren", path, watcher != null));
            case 6 ->
                client.getACL(
                        path,
                        null,
                        (code, at, request, acl, stat) -> actor.note(code, request, String.valueOf(acl), stat),
                        label("getACL", path));
            case 7 ->
                client.getAllChildrenNumber(
                        path, (code, at, request, count) -> actor.note(code, request, count), label("count", path));
            case 8 ->
                client.getEphemerals(
                        path, (code, request, paths) -> actor.note(code, request, paths), label("ephemerals", path));
            case 9 -> multi(actor, true);
            case 10 -> client.addWatch(path, actor, mode, actor, label("addWatch", path, mode));
            case 11 -> client.sync(path, actor, label("sync", path));
            default -> client.removeAllWatches(path, type, false, actor, label("removeWatches", path, type));
        }
    }

    private void multi(Actor actor, boolean reading) {
        List<Op> steps = new ArrayList<>();
        for (int left = 1 + random.nextInt(3); left > 0; left--) {
            steps.add(reading ? pick(Op.getData(path()), Op.getChildren(path())) : step());
        }
        Object[] summary = steps.stream()
                .map(step -> step.getType() + ":" + step.getPath())
                .toArray();
        actor.client.multi(steps, actor, label("multi", summary));
    }

    private Op step() {
        CreateMode mode = mode();
        CreateOptions options =
                CreateOptions.newBuilder(acl(), mode).withTtl(ttl(mode)).build();
        return pick(
                Op.create(path(), data(), options),
                Op.create(path(), data(), acl(), mode, ttl(mode)),
                Op.setData(path(), data(), version()),
                Op.delete(path(), version()),
                Op.check(path(), version()));
    }

    private String path() {
        StringBuilder path = new StringBuilder(top);
        for (int depth = pick(1, 1, 1, 2, 2, 3); depth > 0; depth--) {
            path.append('/').append(pick("a", "a", "ab", "b", "b", "a000000000" + random.nextInt(4)));
        }
        return path.toString();
    }

    private byte[] data() {
        byte[] data = new byte[random.nextInt(4)];
        random.nextBytes(data);
        return random.nextInt(8) == 0 ? null : data;
    }

    private int version() {
        return pick(-1, -1, -1, -1, 0, 1);
    }

    private CreateMode mode() {
        return random.nextInt(3) == 0 ? pick(CreateMode.values()) : CreateMode.PERSISTENT;
    }

    private static long ttl(CreateMode mode) {
        return mode.isTTL() ? HOUR_MILLIS : -1;
    }

    private List<ACL> acl() {
        if (random.nextInt(3) > 0) {
            return Ids.OPEN_ACL_UNSAFE;
        }
        String alice = Unchecked.get(() -> DigestAuthenticationProvider.generateDigest(Actor.credentials("alice")));
        List<ACL> acl = new ArrayList<>();
        for (int left = 1 + random.nextInt(3); left > 0; left--) {
            Id id = pick(
                    Ids.ANYONE_ID_UNSAFE,
                    Ids.AUTH_IDS,
                    Ids.AUTH_IDS,
                    new Id("digest", alice),
                    new Id("ip", pick("127.0.0.1", "127.0.0.0/9", "10.0.0.0/8")),
                    new Id(pick("digest", "ip", "sasl", "world"), "odd"));
            acl.add(new ACL(pick(Perms.ALL, Perms.ALL, random.nextInt(Perms.ALL)), id));
        }
        return acl;
    }

    @SafeVarargs
    private <T> T pick(T... choices) {
        return choices[random.nextInt(choices.length)];
    }

    private static String label(String request, Object... arguments) {
        return (request + List.of(arguments)).replace("\n", "");
    }
}
