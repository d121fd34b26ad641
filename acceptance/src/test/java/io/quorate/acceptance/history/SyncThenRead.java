package io.quorate.acceptance.history;

import io.quorate.acceptance.history.Event.Read;
import io.quorate.acceptance.history.Event.State;
import io.quorate.acceptance.history.Violation.Rule;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;

/** A read after a sync is no older than anything that any client had seen when the sync began. */
final class SyncThenRead {
    private SyncThenRead() {}

    static List<Violation> check(History history) {
        List<Violation> violations = new ArrayList<>();
        Map<String, NavigableMap<Long, State>> newestSeen = new HashMap<>();
        for (Read read : history.all(Read.class)) {
            Map.Entry<Long, State> before = newestSeen
                    .computeIfAbsent(read.state().key(), history::newestSeen)
                    .lowerEntry(read.began());
            if (read.synced()
                    && before != null
                    && before.getValue().zxid() > read.state().zxid()) {
                violations.add(Violation.of(Rule.STALE_AFTER_SYNC, before.getValue(), read));
            }
        }
        return violations;
    }
}
