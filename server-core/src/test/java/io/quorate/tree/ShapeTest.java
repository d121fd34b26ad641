package io.quorate.tree;

import static org.assertj.core.api.Assertions.assertThat;

import io.quorate.primary.Standalone;
import io.quorate.primary.Write;
import java.nio.charset.StandardCharsets;
import java.util.HashSet;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ShapeTest {
    private final Standalone server = new Standalone();

    @Test
    void aWideParentGrowsAndShrinksUnderAnImageThatAnotherThreadReads() throws Exception {
        Set<String> names = new HashSet<>();
        Random random = new Random(1);
        server.run(Write.createNode("/wide"));
        churn(names, random, 20_000);
        Set<String> namesWhenFrozen = Set.copyOf(names);
        long digestWhenFrozen = server.tree.digest();
        TreeImage image = server.tree.freeze();
        FutureTask<byte[]> written = new FutureTask<>(() -> Images.bytesOf(image, 4096));
        new Thread(written).start();

        churn(names, random, 20_000);
        assertThat(listed()).isEqualTo(names);
        names.stream().skip(3).toList().forEach(name -> toggle(names, name));
        server.commit();

        DataTree loaded = Images.load(written.get(), 4096, 0, 0);
        assertThat(Standalone.children(loaded, "/wide")).isEqualTo(namesWhenFrozen);
        assertThat(loaded.digest()).isEqualTo(digestWhenFrozen);
        assertThat(listed()).isEqualTo(names).hasSize(3);
    }

    @Test
    void aKeptListOfChildrenEndsWithTheNextChange() {
        Set<String> names = new HashSet<>();
        server.run(Write.createNode("/wide"));
        for (int index = 0; index < 40; index++) {
            toggle(names, "child" + index % 25);
            server.commit();
            for (int reader = 0; reader < 3; reader++) {
                assertThat(listed()).isEqualTo(names);
            }
        }
    }

    @Test
    void depthNeedsNoStack() throws Exception {
        FutureTask<Integer> deep = new FutureTask<>(() -> {
            for (int depth = 1; depth <= 2000; depth++) {
                server.propose(Write.createNode("/d".repeat(depth)));
            }
            server.commit();
            return Images.load(Images.bytesOf(server.tree), 4096, 0, 0)
                    .find("/d")
                    .descendantCount();
        });
        new Thread(null, deep, "small-stack", 160 * 1024).start();

        assertThat(deep.get()).isEqualTo(1999);
    }

    @Test
    void namesThatCollideAsStringsDoNotCollideHere() {
        NameHash hash = new NameHash(7);
        long distinct = IntStream.range(0, 4096)
                .mapToObj(bits -> Integer.toBinaryString(4096 + bits)
                        .replace("0", "Aa")
                        .replace("1", "BB")
                        .getBytes(StandardCharsets.UTF_8))
                .map(name -> hash.of(name, 0, name.length))
                .distinct()
                .count();

        assertThat(distinct).isEqualTo(4096);
    }

    private void churn(Set<String> names, Random random, int changes) {
        for (int count = 0; count < changes; count++) {
            toggle(names, "n" + random.nextInt(15_000));
        }
        server.commit();
    }

    private void toggle(Set<String> names, String name) {
        boolean absent = !names.remove(name);
        if (absent) {
            names.add(name);
        }
        server.propose(absent ? Write.createNode("/wide/" + name) : Write.delete("/wide/" + name, -1));
    }

    private Set<String> listed() {
        return Standalone.children(server.tree, "/wide");
    }
}
