package io.quorate.agent.recorder;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class StallWatchTest {
    private final List<Event> stalls = new ArrayList<>();
    private long now;
    private long collecting;
    private CompletableFuture<Object> answer = CompletableFuture.completedFuture(0);
    private final StallWatch watch = new StallWatch(() -> now, () -> collecting, () -> answer, stalls::add);

    private void tick(long lateMillis) {
        now += StallWatch.TICK_MILLIS + lateMillis;
        watch.tick(now);
    }

    @Test
    void onlyTimeThatNoCollectionExplainsIsAStall() {
        tick(20);
        collecting += 5000;
        tick(5010);
        assertThat(stalls).isEmpty();

        collecting += 1000;
        tick(4000);
        assertThat(stalls).extracting(Event::durationMillis).containsExactly(3000L);
    }

    @Test
    void aBusyReplicaThreadIsAStallToo() {
        answer = new CompletableFuture<>();
        for (int i = 0; i <= 10; i++) {
            tick(0);
        }
        answer.complete(0);
        tick(0);

        assertThat(stalls).singleElement().satisfies(stall -> {
            assertThat(stall.durationMillis()).isEqualTo(1000);
            assertThat(stall.detail()).contains("replica thread");
        });
    }
}
