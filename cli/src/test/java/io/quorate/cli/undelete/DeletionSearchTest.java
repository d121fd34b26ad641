package io.quorate.cli.undelete;

import static org.assertj.core.api.Assertions.assertThat;

import io.quorate.txn.NodeKind;
import io.quorate.txn.ZnodePath;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class DeletionSearchTest {
    private static final String TOP = "/app";

    private final Story story = new Story(new Random(1));

    /** Each story knows where its last deletion began, and the search must find that place from the log alone. */
    @Test
    void findsTheBeginningOfTheLastDeletionWhateverGoesOnAroundIt() {
        int whole = 0;
        int cutLogs = 0;
        int seeds = Integer.getInteger("undelete.seeds", 200);
        for (int seed = 0; seed < seeds; seed++) {
            Random random = new Random(seed);
            Story story = new Story(random);
            Mistake mistake = null;
            for (int life = random.nextInt(3); life >= 0; life--) {
                mistake = live(story, random, life == 0 && random.nextInt(3) == 0);
            }
            Deletion found = story.search(TOP, 0).deletion();

            assertThat(found).as("seed %d", seed).isNotNull();
            assertThat(found.beforeZxid()).as("seed %d", seed).isEqualTo(mistake.beforeZxid);
            assertThat(found.session()).as("seed %d", seed).isEqualTo(mistake.session);
            assertThat(found.whole()).as("seed %d", seed).isEqualTo(story.tree.find(TOP) == null);
            assertThat(found.beginningSeen()).isTrue();
            whole += found.whole() ? 1 : 0;

            // With the older logs gone, it is right or says that it cannot know.
            long kept = Math.max(0, mistake.beforeZxid - 5 + random.nextInt(10));
            Findings cut = story.search(TOP, kept);
            Deletion seen = cut.deletion();
            if (seen != null && seen.session() == mistake.session && seen.beforeZxid() != mistake.beforeZxid) {
                assertThat(seen.beginningSeen()).as("seed %d", seed).isFalse();
                cutLogs++;
            }
        }
        assertThat(whole).isBetween(seeds / 2, seeds - 1);
        assertThat(cutLogs).isGreaterThan(seeds / 10);
    }

    private record Mistake(long session, long beforeZxid) {}

    /** Builds the subtree, uses it, and deletes it or a part of it. */
    private static Mistake live(Story story, Random random, boolean partly) {
        long owner = story.open();
        long other = story.open();
        story.create(owner, TOP, random.nextInt(3) == 0 ? NodeKind.CONTAINER : NodeKind.PERSISTENT);
        story.create(owner, TOP + "/z-first", NodeKind.PERSISTENT);
        story.create(owner, TOP + "/z-second", NodeKind.PERSISTENT);
        story.create(owner, "/zookeeper/quota/app", NodeKind.PERSISTENT);
        story.create(owner, "/zookeeper/quota/app/zookeeper_limits", NodeKind.PERSISTENT);
        story.create(owner, "/zookeeper/quota/app/zookeeper_stats", NodeKind.PERSISTENT);
        // Until the subtree has been built up again, the loss of a part does not outrank that of the whole before it.
        for (int writes = (partly ? 150 : 30) + random.nextInt(60); writes > 0; writes--) {
            story.work(random.nextBoolean() ? owner : other, TOP, true);
        }
        // The deleter is new, has just written there, or has been idle.
        long deleter = random.nextBoolean() ? story.open() : owner;
        if (random.nextBoolean()) {
            story.set(deleter, TOP);
        } else {
            story.set(other, TOP);
            story.pass(deleter == owner ? DeletionSearch.PAUSE_MILLIS + 1 : 0);
        }
        Mistake mistake = new Mistake(deleter, story.tree.lastZxid());
        boolean leavesTheTop = story.tree.find(TOP).kind() == NodeKind.CONTAINER && random.nextBoolean();
        int limit = partly ? story.lasting(TOP).size() / 2 + 1 : Integer.MAX_VALUE;
        for (long deleted = 0; deleted < limit; ) {
            List<String> left = story.childrenFirst(TOP);
            if (left.isEmpty() || (left.size() == 1 && (leavesTheTop || partly))) {
                break;
            }
            List<String> batch = left.subList(0, Math.min(Math.max(1, left.size() - 1), 1 + random.nextInt(4)));
            deleted += batch.stream().filter(story.lasting(TOP)::contains).count();
            story.delete(deleter, batch);
            story.pass(random.nextInt(8) == 0 ? 40_000 : 3);
            if (story.childrenFirst(TOP).size() > 3 && random.nextInt(3) == 0) {
                story.work(other, TOP, !partly);
            }
            story.work(deleter, "/application", true);
        }
        if (leavesTheTop && !partly) {
            story.pass(61_000);
        }
        story.close(other);
        return mistake;
    }

    @Test
    void anEarlierDeleteByAnotherSessionIsNoPartOfItButIsNamed() {
        fill(5);
        long before = story.tree.lastZxid();
        story.delete(story.open(), List.of("/app/n0"));
        long began = deleteAll(story.open());

        Findings findings = story.search(TOP, 0);
        assertThat(findings.deletion().beforeZxid()).isEqualTo(began);
        assertThat(findings.others()).singleElement().matches(other -> other.beforeZxid() == before + 1);
    }

    @Test
    void aRecursiveDeleteThatAnotherSessionFinishedIsOne() {
        fill(300);
        long first = story.open();
        long began = story.tree.lastZxid();
        story.delete(first, story.childrenFirst(TOP).subList(0, 150));
        story.pass(20_000);
        deleteAll(story.open());

        Deletion found = story.search(TOP, 0).deletion();
        assertThat(List.of(found.session(), found.beforeZxid(), found.znodes())).containsExactly(first, began, 301L);
    }

    @Test
    void aLargeSubtreeThatWasDeletedCompletelyJustBeforeStaysDeleted() {
        fill(2);
        long owner = story.open();
        for (int child = 0; child < 150; child++) {
            story.create(owner, "/app/n0/" + child, NodeKind.PERSISTENT);
        }
        story.delete(story.open(), story.childrenFirst("/app/n0"));
        long began = deleteAll(story.open());

        assertThat(story.search(TOP, 0).deletion().beforeZxid()).isEqualTo(began);
    }

    @Test
    void emptyingItByHandIsOneDeletion() {
        fill(3);
        long began = story.tree.lastZxid() + 1;
        story.childrenFirst(TOP).forEach(path -> story.delete(story.open(), List.of(path)));

        assertThat(story.search(TOP, 0).deletion().beforeZxid()).isEqualTo(began);
    }

    @Test
    void whatProgramsDoInTheRuinsDoesNotHideTheDeletionUntilItIsMadeUpFor() {
        fill(20);
        long began = deleteAll(story.open());
        fill(2);
        story.delete(story.open(), List.of("/app/n1"));
        assertThat(story.search(TOP, 0).deletion().beforeZxid()).isEqualTo(began);

        fill(20);
        long next = story.open();
        story.delete(next, List.of("/app/n7"));
        assertThat(story.search(TOP, 0).deletion().session()).isEqualTo(next);
    }

    @Test
    void anExpiredTtlNodeWasDeletedByTheServerAndALockByNobody() {
        long owner = story.open();
        story.create(owner, TOP, NodeKind.TTL);
        story.create(owner, "/app/lock", NodeKind.EPHEMERAL);
        story.delete(owner, List.of("/app/lock"));
        assertThat(story.search(TOP, 0).deletion()).isNull();

        story.pass(Story.TTL_MILLIS + 120_000);
        assertThat(story.search(TOP, 0).deletion())
                .matches(found -> found.session() == 0 && found.whole() && found.beforeZxid() == found.lastZxid() - 1);
    }

    @Test
    void aSessionThatOpenedWithinTheLogsWasNotDeletingBeforeThem() {
        fill(3);
        long kept = story.tree.lastZxid();
        deleteAll(story.open());

        assertThat(story.search(TOP, kept).hasWholeStory()).isTrue();
        assertThat(story.search(TOP, kept + 1).hasWholeStory()).isFalse();
    }

    @Test
    void aSmallDeletionIsNoReasonToStopReadingOlderLogs() {
        fill(20);
        deleteAll(story.open());
        long kept = story.tree.lastZxid();
        fill(2);
        story.delete(story.open(), List.of("/app/n1"));

        assertThat(story.search(TOP, kept).conclusive()).isFalse();
    }

    @Test
    void theTreeShowsWhetherDeletesCameBeforeTheLogs() {
        fill(3);
        PastSubtree now = new PastSubtree(story.tree, "/", TOP);
        assertThat(now.showsDeleteBefore(Long.MAX_VALUE)).isFalse();

        story.delete(story.open(), List.of("/app/n1"));
        assertThat(now.showsDeleteBefore(story.tree.lastZxid() + 1)).isTrue();
        assertThat(now.showsDeleteBefore(story.tree.lastZxid())).isFalse();
    }

    @Test
    void aBackupsLastStateGoesBeforeASmallDeletionInItButNotBeforeOneThatItCaughtHalfWay() {
        fill(300);
        story.delete(story.open(), List.of("/app/n1"));
        assertThat(story.search(TOP, 0).prefersTheEnd(1)).isTrue();
        assertThat(story.search(TOP, 0).prefersTheEnd(0)).isFalse();

        story.delete(story.open(), new ArrayList<>(story.childrenFirst(TOP).subList(0, 100)));
        assertThat(story.search(TOP, 0).prefersTheEnd(200)).isFalse();
        assertThat(story.tree.find(ZnodePath.of(TOP)).childCount()).isEqualTo(199);
    }

    private void fill(int children) {
        long owner = story.open();
        story.create(owner, TOP, NodeKind.PERSISTENT);
        for (int child = 0; child < children; child++) {
            story.create(owner, "/app/n" + child, NodeKind.PERSISTENT);
        }
    }

    private long deleteAll(long session) {
        long began = story.tree.lastZxid();
        story.childrenFirst(TOP).forEach(path -> story.delete(session, List.of(path)));
        return began;
    }
}
