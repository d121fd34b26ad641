package io.quorate.acceptance.history;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.quorate.acceptance.history.Event.Notification;
import io.quorate.acceptance.history.Event.Outcome;
import io.quorate.acceptance.history.Event.Read;
import io.quorate.acceptance.history.Event.State;
import io.quorate.acceptance.history.Event.Write;
import io.quorate.acceptance.history.Violation.Rule;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** Each rule of each checker, shown to catch the server fault that it exists for. */
class CheckersTest {
    private static final State X0 = new State("/x", History.INITIAL, 0, 1);
    private static final State Y0 = new State("/y", History.INITIAL, 0, 2);
    private static final State X1 = new State("/x", "a", 1, 11);
    private static final State Y1 = new State("/y", "b", 1, 12);
    private static final State X2 = new State("/x", "c", 2, 13);

    @Test
    void acceptsWhatZooKeeperAllows() {
        History history = new History(List.of(
                List.of(wrote(X1, 10), inDoubt("/y", "b", 20), inDoubt("/y", "never applied", 30), wrote(X2, 40)),
                // Stale, but in order, and with each watch before the data.
                List.of(read(X0, 50), new Notification("/x", 11), read(X1, 60), read(Y0, 70)),
                List.of(synced(Y1, 80), refused(X1, 90), synced(X2, 100))));

        assertThat(LinearizableWrites.check(history)).isEmpty();
        assertThat(SyncThenRead.check(history)).isEmpty();
        assertThat(SessionOrder.check(history)).isEmpty();
        assertThat(WatchOrder.check(history)).isEmpty();
    }

    @TestFactory
    List<DynamicTest> linearizableWrites() {
        Function<History, List<Violation>> checker = LinearizableWrites::check;
        State impostor = new State("/x", "z", 1, 15);
        return List.of(
                plant("a lost write's version is reused", checker, Rule.FORKED, wrote(X1, 10), wrote(impostor, 20)),
                plant(
                        "a resent write lands again",
                        checker,
                        Rule.APPLIED_TWICE,
                        wrote(X1, 10),
                        read(new State("/x", "a", 2, 12), 20)),
                plant("it lands again, unseen", checker, Rule.APPLIED_TWICE, wrote(new State("/x", "a", 2, 12), 10)),
                plant("a value from nowhere", checker, Rule.INVENTED, read(X1, 10)),
                plant("a value from the future", checker, Rule.INVENTED, read(X1, 10), wrote(X1, 20)),
                plant(
                        "a refused write lands",
                        checker,
                        Rule.INVENTED,
                        refused(X0, 10),
                        read(new State("/x", "no", 1, 11), 20)),
                plant("an old leader's write", checker, Rule.WRITE_IN_THE_PAST, wrote(Y1, 10), wrote(X1, 20)),
                plant(
                        "no version check",
                        checker,
                        Rule.CONDITION_IGNORED,
                        wrote(X1, 10),
                        new Write("/x", "c", 0, 20, 25, Outcome.OK, X2)),
                plant("a resent write meets itself", checker, Rule.REFUSED_WRONGLY, wrote(X1, 10), refused(X1, 20)),
                plant(
                        "refused too soon",
                        checker,
                        Rule.REFUSED_WRONGLY,
                        wrote(X1, 10),
                        refused(X1, 20),
                        wrote(X2, 30)));
    }

    @TestFactory
    List<DynamicTest> syncThenRead() {
        return List.of(plant(
                "a deposed leader answers", SyncThenRead::check, Rule.STALE_AFTER_SYNC, wrote(X1, 10), synced(X0, 20)));
    }

    @TestFactory
    List<DynamicTest> sessionOrder() {
        Function<History, List<Violation>> checker = SessionOrder::check;
        return List.of(
                plant("pipelined writes swap", checker, Rule.SESSION_WRITES_REORDERED, wrote(Y1, 10), wrote(X1, 10)),
                plant("a read sees a later write", checker, Rule.SESSION_WRITES_REORDERED, read(X1, 10), wrote(X1, 10)),
                plant("a read overtakes a write", checker, Rule.SESSION_WENT_BACK, wrote(X1, 10), read(X0, 10)),
                plant(
                        "a move to a stale node",
                        checker,
                        Rule.SESSION_WENT_BACK,
                        read(Y1, 10),
                        read(X0, 20),
                        read(X1, 30)));
    }

    @TestFactory
    List<DynamicTest> watchOrder() {
        Function<History, List<Violation>> checker = WatchOrder::check;
        Event onX = new Notification("/x", 11);
        Event onY = new Notification("/y", 12);
        return List.of(
                plant("the reply comes first", checker, Rule.DATA_BEFORE_WATCH, read(X0, 10), wrote(X1, 20), onX),
                plant("a watch is lost", checker, Rule.DATA_BEFORE_WATCH, read(X0, 10), read(X2, 20)),
                plant(
                        "a later change comes first",
                        checker,
                        Rule.DATA_BEFORE_WATCH,
                        read(X0, 10),
                        read(Y1, 20),
                        onX,
                        read(X1, 30)),
                plant(
                        "notifications swap",
                        checker,
                        Rule.WATCHES_REORDERED,
                        read(X0, 10),
                        read(Y0, 10),
                        onY,
                        onX,
                        read(X1, 20),
                        read(Y1, 20)),
                plant("a truncated write fires", checker, Rule.WATCH_WITHOUT_CHANGE, read(X0, 10), onX, read(X0, 20)));
    }

    @Test
    void oneLockHolder() {
        List<Hold> holds = new ArrayList<>(List.of(new Hold("a", 10, 50), new Hold("b", 60, 70)));
        assertThat(Hold.check(holds)).isEmpty();

        holds.add(new Hold("c", 20, 30));
        assertThat(Hold.check(holds)).extracting(Violation::rule).containsExactly(Rule.TWO_LOCK_HOLDERS);
    }

    private static DynamicTest plant(
            String fault, Function<History, List<Violation>> checker, Rule broken, Event... session) {
        return dynamicTest(
                fault,
                () -> assertThat(checker.apply(new History(List.of(List.of(session)))))
                        .extracting(Violation::rule)
                        .contains(broken));
    }

    private static Event wrote(State state, long at) {
        return new Write(state.key(), state.value(), -1, at, at + 5, Outcome.OK, state);
    }

    private static Event inDoubt(String key, String value, long at) {
        return new Write(key, value, -1, at, at + 5, Outcome.UNKNOWN, null);
    }

    private static Event refused(State expected, long at) {
        return new Write(expected.key(), "no", expected.version(), at, at + 5, Outcome.BAD_VERSION, null);
    }

    private static Event read(State state, long at) {
        return new Read(state, false, at, at + 5);
    }

    private static Event synced(State state, long at) {
        return new Read(state, true, at, at + 5);
    }
}
