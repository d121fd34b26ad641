package io.quorate.cli.backup.follow;

import static org.assertj.core.api.Assertions.assertThat;

import io.quorate.cli.store.catalog.History;
import io.quorate.replica.RestoredId;
import io.quorate.storage.history.BreakException;
import io.quorate.wire.Zxid;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;

/** The changes of id that the simulated cluster does not go through. */
class SuccessionTest {
    private static final long ZXID = Zxid.of(7, 9);
    private static final String OURS = new UUID(1, 1).toString();
    private static final String OTHER = new UUID(2, 2).toString();
    private static final Map<String, BreakException> BROKEN =
            Map.of("a", new BreakException(BreakException.Kind.GAP, "no log"));

    private static List<Upstream.Standing> node(String cluster, long zxid, boolean standalone) {
        return List.of(new Upstream.Standing("a", cluster, Zxid.epoch(zxid), zxid, standalone));
    }

    @Test
    void anotherIdMustShowTheLastTransactionOrIsRefused() {
        assertThat(Succession.next(OURS, ZXID, node(OTHER, Zxid.of(8, 1), false), Map.of(), 0))
                .isEqualTo(new Succession.Follow(0, true));
        assertThat(Succession.next(OURS, ZXID, node(OTHER, Zxid.of(8, 1), false), BROKEN, 0))
                .isInstanceOf(Succession.Refuse.class);
        assertThat(Succession.next(OURS, ZXID, node(OTHER, 1, true), Map.of(), 0))
                .isInstanceOf(Succession.Refuse.class);
    }

    @Test
    void aWipedServerThatHasNoIdYetIsNotTakenForARestoredOne() {
        assertThat(Succession.next(OURS, ZXID, node(null, 0, true), Map.of(), 3_600_000))
                .isInstanceOf(Succession.Wait.class);
    }

    @Test
    void aBaseTakenUnderAProvisionalIdGoesOnUnderTheIdThatReplacesIt() {
        RestoredId provisional = RestoredId.provisional(ZXID, 3, 100);
        String stored = provisional.uuid().toString();
        String life = provisional.found(900, 1).uuid().toString();
        long base = Zxid.of(900, 1);
        assertThat(Succession.next(stored, base, node(life, base + 1, false), Map.of(), 0))
                .isEqualTo(new Succession.Follow(0, false));
        assertThat(Succession.next(stored, base, node(OTHER, base + 1, true), Map.of(), 0))
                .isEqualTo(new Succession.Follow(0, false));
        assertThat(Succession.next(stored, base, node(OTHER, base + 1, false), BROKEN, 0))
                .isInstanceOf(Succession.Refuse.class);
        assertThat(Succession.next(stored, base, node(OTHER, 1, true), Map.of(), 0))
                .isInstanceOf(Succession.Refuse.class);
    }

    @Test
    void aRestoredStandaloneServerIsKnownBeforeAndAfterItsFirstWrite() {
        String life = new RestoredId(5, 900, 1).uuid().toString();
        for (String id : List.of(life, OTHER)) {
            assertThat(Succession.next(OURS, ZXID, node(id, Zxid.of(900, 0), true), BROKEN, 0))
                    .isInstanceOfSatisfying(
                            Succession.Begin.class,
                            begin -> assertThat(begin.origin()).isEqualTo(History.Origin.RESTORED));
        }
        assertThat(Succession.next(life, Zxid.of(900, 0), node(OTHER, Zxid.of(900, 1), true), Map.of(), 0))
                .isEqualTo(new Succession.Follow(0, false));
    }
}
