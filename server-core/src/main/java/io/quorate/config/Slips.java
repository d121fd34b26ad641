package io.quorate.config;

import java.util.Map;
import java.util.regex.Matcher;

/** Values that are legal, and read otherwise than they look. No remark shows a value, so secrets are checked too. */
final class Slips {
    private static final Map<String, String> OFF_ONLY_BY =
            Map.of("admin.enableServer", "false", "forceSync", "no", "leaderServes", "no");

    private Slips() {}

    /** Passes over the keys that have had a warning already. */
    static void check(Settings settings) {
        settings.values().forEach((key, value) -> {
            String given = value.given();
            if (given != null && value.remark() == null && Keys.find(key) != null) {
                String remark = remark(key, given, value.inForce());
                if (!remark.isEmpty()) {
                    settings.warn(key, remark);
                }
            }
        });
    }

    private static String remark(String key, String given, String inForce) {
        Matcher inner = Keys.INNER_KEY.matcher(given);
        while (inner.find()) {
            if (Keys.find(inner.group(1)) != null && !Keys.isSecret(key)) {
                return "its value has swallowed " + inner.group(1) + ". Each setting needs a line of its own";
            }
        }
        if (given.matches("(?s)\".*\"|'.*'")) {
            return "the quotes are part of the value";
        }
        if (given.matches("(?s).*\\s#.*")) {
            return "the # and what follows it are part of the value. A comment needs a line of its own";
        }
        if (given.matches("(?s).*\\$\\{\\w.*")) {
            return "${...} is not replaced by anything, and is part of the value";
        }
        String off = OFF_ONLY_BY.get(key);
        if (off != null && Settings.isOff(given) && !given.equalsIgnoreCase(off)) {
            return "it stays on, here and on Apache, which takes only the value " + off + " for off";
        }
        if (Keys.isApacheProperty(key)
                && given.matches("0[0-9]+")
                && !given.equals(inForce)
                && !inForce.matches("[0-7]")) {
            return "Apache does not read a number with a leading zero as decimal. Leave the zero out";
        }
        if (Keys.isFileOnly(key) && (given.isEmpty() ? !inForce.isEmpty() : given.matches("0[xX]\\p{XDigit}+"))) {
            return given.isEmpty()
                    ? "it is empty, so the default counts here, but not on Apache"
                    : "Apache would not start with a hexadecimal number here";
        }
        if (key.equals("DigestAuthenticationProvider.superDigest") && !given.matches(".+:[A-Za-z0-9+/]{22,}={0,2}")) {
            return "it takes USER:HASH, not a password, so nobody can log in with it";
        }
        return "";
    }
}
