package io.quorate.security;

import io.quorate.config.Settings;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.security.auth.kerberos.KerberosPrincipal;

/** Turns a principal into the name that ACLs use, by {@code security.auth_to_local}. */
final class NameRules {
    private static final String KEY = "security.auth_to_local";
    private static final Pattern RULE = Pattern.compile("\\s*(?:DEFAULT|RULE:\\[(?<parts>[12]):(?<format>[^]]*)]"
            + "(?:\\((?<filter>[^)]*)\\))?(?:s/(?<find>[^/]*)/(?<put>[^/]*)/(?<all>g)?)?)\\s*");
    private static final Pattern PART = Pattern.compile("\\$(\\d)");

    /** Given the realm, the service and any host, in that order. */
    private final List<Function<List<String>, Optional<String>>> rules = new ArrayList<>();

    private final boolean keepsHost;
    private final boolean keepsRealm;

    NameRules(Settings settings, String defaultRealm) {
        keepsHost = !settings.flag("kerberos.removeHostFromPrincipal", false);
        keepsRealm = !settings.flag("kerberos.removeRealmFromPrincipal", false);
        String text = settings.get(KEY, "DEFAULT");
        Matcher rule = RULE.matcher(text);
        for (int at = 0; at < text.length(); at = rule.end()) {
            if (!rule.region(at, text.length()).lookingAt()) {
                throw settings.error(
                        KEY, "character " + (at + 1) + " starts neither DEFAULT nor RULE:[N:FORMAT](FILTER)s/A/B/");
            }
            try {
                rules.add(rule.group("parts") == null ? parts -> inRealm(parts, defaultRealm) : compile(rule));
            } catch (IllegalArgumentException e) {
                throw settings.error(KEY, "the rule at character " + (at + 1) + " is wrong: " + e.getMessage());
            }
        }
    }

    /** Empty if this machine has no Kerberos configuration. */
    static String defaultRealm() {
        try {
            return new KerberosPrincipal("anyone").getRealm();
        } catch (IllegalArgumentException e) {
            return "";
        }
    }

    /** A principal that no rule shortens keeps its whole name, so that a foreign realm cannot pass for this one. */
    String identityOf(String principal) {
        KerberosName name = KerberosName.parse(principal);
        String realm = name.realm();
        String host = name.host();
        if (realm == null) {
            return principal;
        }
        List<String> parts = host == null ? List.of(realm, name.service()) : List.of(realm, name.service(), host);
        return rules.stream()
                .flatMap(rule -> rule.apply(parts).stream())
                .findFirst()
                .filter(shortName -> !shortName.contains("/") && !shortName.contains("@"))
                .map(shortName ->
                        shortName + (keepsHost && host != null ? "/" + host : "") + (keepsRealm ? "@" + realm : ""))
                .orElse(principal);
    }

    private static Optional<String> inRealm(List<String> parts, String realm) {
        return parts.get(0).equals(realm) ? Optional.of(parts.get(1)) : Optional.empty();
    }

    private static Function<List<String>, Optional<String>> compile(Matcher rule) {
        int count = Integer.parseInt(rule.group("parts"));
        String format = rule.group("format");
        if (PART.matcher(format).results().anyMatch(part -> Integer.parseInt(part.group(1)) > count)) {
            throw new IllegalArgumentException("its format names a part beyond $" + count);
        }
        Pattern filter = Pattern.compile(rule.group("filter") == null ? ".*" : rule.group("filter"));
        Pattern find = Pattern.compile(rule.group("find") == null ? "^" : rule.group("find"));
        String put = rule.group("put") == null ? "" : rule.group("put");
        boolean all = rule.group("all") != null;
        return parts -> Optional.of(parts)
                .filter(given -> given.size() == count + 1)
                .map(given -> PART.matcher(format)
                        .replaceAll(part -> Matcher.quoteReplacement(given.get(Integer.parseInt(part.group(1))))))
                .filter(filter.asMatchPredicate())
                .map(find::matcher)
                .map(found -> all ? found.replaceAll(put) : found.replaceFirst(put));
    }
}
