package io.quorate.acceptance.history;

import io.quorate.acceptance.history.Event.Read;
import io.quorate.acceptance.history.Event.State;
import io.quorate.acceptance.history.Event.Write;
import io.quorate.acceptance.history.Violation.Rule;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A session's requests take effect in the order sent, and its view of the tree only moves forward. */
final class SessionOrder {
    private SessionOrder() {}

    static List<Violation> check(History history) {
        List<Violation> violations = new ArrayList<>();
        for (List<Event> session : history.sessions()) {
            long seenZxid = 0;
            long writtenZxid = 0;
            for (Event event : session) {
                if (event instanceof Write write && history.effectOf(write) != null) {
                    // This also catches a read that saw a write which its session sent later.
                    long zxid = history.effectOf(write).zxid();
                    if (zxid <= Math.max(seenZxid, writtenZxid)) {
                        violations.add(Violation.of(Rule.SESSION_WRITES_REORDERED, write, seenZxid, writtenZxid));
                    }
                    writtenZxid = zxid;
                } else if (event instanceof Read read) {
                    Map.Entry<Integer, State> next = history.versions(
                                    read.state().key())
                            .higherEntry(read.state().version());
                    if (next != null && next.getValue().zxid() <= seenZxid) {
                        violations.add(Violation.of(Rule.SESSION_WENT_BACK, read, next.getValue(), seenZxid));
                    }
                }
                if (event.revealed() != null) {
                    seenZxid = Math.max(seenZxid, event.revealed().zxid());
                }
            }
        }
        return violations;
    }
}
