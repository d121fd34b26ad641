package io.quorate.primary;

import io.quorate.wire.Acl;
import io.quorate.wire.Identity;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/** Writes of every kind, on so few paths that they often meet. */
public final class RandomWrites {
    private final Random random;

    public RandomWrites(long seed) {
        random = new Random(seed);
    }

    /** Also picks the session under which {@code server} is to send it. */
    public Write next(Standalone server) {
        server.session = Standalone.SESSION + random.nextInt(3);
        server.nowMillis += random.nextInt(3);
        return switch (random.nextInt(40)) {
            case 0 -> Write.closeSession();
            case 1, 2, 3 -> Write.openSession(Standalone.TIMEOUT_MILLIS);
            case 4, 5, 6 -> Write.setAcl(path(), acl(), version());
            case 7, 8, 9, 10, 11, 12 ->
                Write.multi(Stream.generate(this::step).limit(random.nextInt(4)).toArray(Write[]::new));
            default -> step();
        };
    }

    private Write step() {
        return switch (random.nextInt(20)) {
            case 0 -> Write.check(path(), version());
            case 1 -> Write.createTtl(path(), Write.TTL, 1 + random.nextInt(100));
            case 2 -> Write.createNode(path(), data(), acl(), Write.SEQUENTIAL + random.nextInt(3));
            case 3, 4, 5, 6, 7, 8 -> Write.createNode(path(), data(), acl(), random.nextInt(5) / 4);
            case 9, 10, 11, 12, 13 -> Write.setData(path(), data(), version());
            default -> Write.delete(path(), version());
        };
    }

    private String path() {
        StringBuilder path = new StringBuilder();
        for (int depth = random.nextInt(30) == 0 ? 0 : 1 + random.nextInt(3); depth > 0; depth--) {
            path.append('/').append("abé".charAt(random.nextInt(3)));
        }
        return path.isEmpty() ? "/" : path.toString();
    }

    private String data() {
        return random.nextInt(8) == 0 ? null : Integer.toString(random.nextInt(200));
    }

    private int version() {
        return Math.max(-1, random.nextInt(10) - 8);
    }

    private List<Acl> acl() {
        Acl extra = new Acl(Acl.READ, new Identity("digest", "user:" + random.nextInt(20)));
        return random.nextBoolean() ? Acl.OPEN : List.of(Acl.OPEN.get(0), extra);
    }
}
