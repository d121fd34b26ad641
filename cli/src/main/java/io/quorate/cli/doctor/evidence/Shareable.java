package io.quorate.cli.doctor.evidence;

import io.quorate.config.Keys;
import io.quorate.membership.Membership;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Decides which settings may go into evidence, and so into a bundle. */
public final class Shareable {
    private Shareable() {}

    /** An unknown key may be a misspelt secret, so only known ones pass. */
    public static Map<String, String> settings(Map<String, String> all) {
        Set<String> known = Set.copyOf(Keys.names());
        Map<String, String> kept = new TreeMap<>(all);
        kept.keySet().removeIf(key -> !known.contains(key) || Keys.isSecret(key) || Membership.isMembershipKey(key));
        return kept;
    }
}
