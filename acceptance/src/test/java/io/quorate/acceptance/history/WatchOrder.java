package io.quorate.acceptance.history;

import io.quorate.acceptance.history.Event.Notification;
import io.quorate.acceptance.history.Event.Read;
import io.quorate.acceptance.history.Event.State;
import io.quorate.acceptance.history.Violation.Rule;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A watch fires for a real change, in zxid order, and before its session sees that change or any later one. The last
 * rule also catches a watch that never fires, since each session reads again at the end.
 */
final class WatchOrder {
    private WatchOrder() {}

    static List<Violation> check(History history) {
        List<Violation> violations = new ArrayList<>();
        history.sessions().forEach(session -> check(history, session, violations));
        return violations;
    }

    private static void check(History history, List<Event> session, List<Violation> violations) {
        Map<String, State> watched = new HashMap<>();
        long notifiedZxid = 0;
        for (Event event : session) {
            if (event instanceof Notification notification) {
                State armedAt = watched.remove(notification.key());
                boolean dated = notification.zxid() > 0;
                if (armedAt == null
                        || changeAfter(history, armedAt) == null
                        || (dated && notification.zxid() <= armedAt.zxid())) {
                    violations.add(Violation.of(Rule.WATCH_WITHOUT_CHANGE, notification, armedAt));
                } else if (dated && notification.zxid() < notifiedZxid) {
                    violations.add(Violation.of(Rule.WATCHES_REORDERED, notification, notifiedZxid));
                }
                notifiedZxid = Math.max(notifiedZxid, notification.zxid());
            } else if (event.revealed() != null) {
                for (State armedAt : watched.values()) {
                    State change = changeAfter(history, armedAt);
                    if (change != null && change.zxid() <= event.revealed().zxid()) {
                        violations.add(Violation.of(Rule.DATA_BEFORE_WATCH, armedAt, change, event));
                    }
                }
                if (event instanceof Read read) {
                    watched.put(read.state().key(), read.state());
                }
            }
        }
    }

    private static State changeAfter(History history, State state) {
        Map.Entry<Integer, State> next = history.versions(state.key()).higherEntry(state.version());
        return next == null ? null : next.getValue();
    }
}
