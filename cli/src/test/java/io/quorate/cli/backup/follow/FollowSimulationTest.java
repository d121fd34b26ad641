package io.quorate.cli.backup.follow;

import static org.assertj.core.api.Assertions.assertThat;

import io.quorate.cli.PlantedSource;
import io.quorate.cli.store.Scratch;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** {@code -Dfollow.seeds=N} runs more storms. The planted bugs show that each rule of a storm can fail. */
class FollowSimulationTest {
    private static final int MAX_SEEDS = 500;

    @TempDir
    Path folder;

    @Test
    void storms() throws Exception {
        for (int seed = 0; seed < Integer.getInteger("follow.seeds", 60); seed++) {
            try (Scratch scratch = Scratch.in(folder)) {
                new FollowStorm(seed, scratch.path()).run();
            } catch (AssertionError e) {
                throw new AssertionError("seed " + seed + ": " + e.getMessage(), e);
            }
        }
    }

    /** The rule that must catch it, the file, the right text, and what replaces that. */
    static List<Arguments> bugs() {
        return List.of(
                Arguments.of(
                        "KEPT", "store/catalog/Retention", "Math.min(nowMillis, newestStamp(catalog))", "nowMillis"),
                Arguments.of(
                        "KEPT|NO_HOLE",
                        "store/catalog/Retention",
                        "segment.last() < floor.zxid()",
                        "segment.after() <= floor.zxid()"),
                Arguments.of(
                        "BOUNDED",
                        "store/catalog/Retention",
                        "return shippedZxid > newest.zxid()",
                        "return shippedZxid < newest.zxid()"),
                Arguments.of(
                        "EXACT|NO_HOLE|KEPT",
                        "backup/follow/Merger",
                        "segments.add(segment.key(), records);",
                        "segments.add(segment.key(), before == null ? new byte[0] : records);"),
                Arguments.of(
                        "EXACT",
                        "backup/follow/Shipper",
                        "new Cursor(end, fingerprint, false)",
                        "new Cursor(end, 0, false)"),
                Arguments.of(
                        "EXACT|NO_HOLE|LIVE|KEPT",
                        "backup/follow/Keeper",
                        "waiting.link.completeTick > waiting.takenTick",
                        "true"),
                Arguments.of("LIVE", "backup/follow/Shipper", "if (inDoubt && batch.bytes() == 0) {", "if (false) {"),
                Arguments.of(
                        "TRUE_ALARM",
                        "backup/follow/Succession",
                        "if (!breaks.containsKey(node.name())) {",
                        "if (breaks.isEmpty()) {"),
                Arguments.of(
                        "LIVE",
                        "backup/follow/Succession",
                        "if (wasRestored(nodes.get(index), cluster, zxid)) {",
                        "if (false) {"),
                Arguments.of("ONE_WRITER", "backup/follow/Lease", "found.term() >= own.term() &&", "false &&"),
                Arguments.of("ONE_WRITER", "backup/follow/Lease", "throw taken(store, now, \"is\");", "break;"));
    }

    @ParameterizedTest
    @MethodSource("bugs")
    @Tag("faults")
    void aPlantedBugIsCaught(String rule, String file, String right, String wrong) throws Exception {
        try (URLClassLoader loader = PlantedSource.load(folder, file, List.of(right, wrong))) {
            Object finding = loader.loadClass(Hunt.class.getName())
                    .getMethod("until", String.class)
                    .invoke(null, folder.toString());
            assertThat(finding).asString().matches("(?s)(" + rule + "): .*");
        }
    }

    /** Runs among the edited classes. */
    public static final class Hunt {
        private Hunt() {}

        public static String until(String folder) throws Exception {
            for (int seed = 0; seed < MAX_SEEDS; seed++) {
                try (Scratch scratch = Scratch.in(Path.of(folder))) {
                    new FollowStorm(seed, scratch.path()).run();
                } catch (AssertionError failure) {
                    System.out.println("seed " + seed + ": " + failure.getMessage());
                    return failure.getMessage();
                }
            }
            return "not caught";
        }
    }
}
