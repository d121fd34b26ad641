package io.quorate.acceptance.history;

import io.quorate.acceptance.history.Violation.Rule;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** A time during which a client was entitled to believe that it held the lock. */
record Hold(String client, long began, long ended) {

    static List<Violation> check(List<Hold> holds) {
        List<Violation> violations = new ArrayList<>();
        Hold longest = null;
        for (Hold hold :
                holds.stream().sorted(Comparator.comparingLong(Hold::began)).toList()) {
            if (longest != null && hold.began < longest.ended) {
                violations.add(Violation.of(Rule.TWO_LOCK_HOLDERS, longest, hold));
            }
            longest = longest == null || hold.ended > longest.ended ? hold : longest;
        }
        return violations;
    }
}
