package io.quorate.cli.setup;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.LongPredicate;
import java.util.regex.Pattern;

/** Settings of one node that are legal, and hardly what was meant. */
final class SettingsLint {
    private static final Pattern TEMPORARY = Pattern.compile("/+(tmp|var/tmp|dev/shm|run)(/.*)?");

    private final Subject subject;
    private final Map<String, String> settings;
    private final List<String> remarks = new ArrayList<>();

    private SettingsLint(Subject subject) {
        this.subject = subject;
        settings = subject.settings();
    }

    /** Each starts with its key. */
    static List<String> remarks(Subject subject) {
        SettingsLint lint = new SettingsLint(subject);
        lint.checkFiles();
        lint.checkUnits();
        lint.checkOpenDoors();
        // Otherwise an absent key may only be one that the node does not tell.
        if (subject.whole()) {
            lint.checkIdleKeys();
        }
        return lint.remarks;
    }

    private void checkFiles() {
        for (String key : List.of("dataDir", "dataLogDir")) {
            String path = settings.getOrDefault(key, "/");
            if (TEMPORARY.matcher(path).matches()) {
                note(key, path + " is in a temporary directory, which the system empties");
            } else if (!path.isEmpty() && !path.startsWith("/")) {
                note(key, "it is relative, so a start from another directory would find no data");
            }
        }
        if (subject.whole() && number("autopurge.purgeInterval", 0) <= 0) {
            note("autopurge.purgeInterval", "old snapshots and logs are never removed; 1 purges hourly");
        }
        when("autopurge.snapRetainCount", count -> count < 3, "3 are kept all the same, since that is the least");
    }

    private void checkUnits() {
        when("tickTime", millis -> millis < 50, "it is in milliseconds, so a short pause would end sessions and links");
        when("tickTime", millis -> millis > 30_000, "a session then lasts at least two such ticks; 2000 is usual");
        for (String key : List.of("initLimit", "syncLimit")) {
            when(
                    key,
                    ticks -> ticks >= 1000,
                    "it counts ticks, not milliseconds, so a hung node is waited for very long");
        }
        when(
                "syncLimit",
                ticks -> ticks > number("initLimit", Long.MAX_VALUE) && ticks < 1000,
                "it is above initLimit, which has to cover a whole synchronisation. Are the two swapped?");
        when(
                "maxSessionTimeout",
                millis -> millis >= 0 && millis < 1000,
                "it is in milliseconds, so every session would expire within a second");
        when(
                "cnxTimeout",
                millis -> millis > 0 && millis < 100,
                "it is in milliseconds, which is too little to dial a peer");
        when(
                "autopurge.purgeInterval",
                hours -> hours > 24 * 31,
                "it is in hours, so there is not even a purge a month");
        when("snapSizeLimitInKb", size -> size >= 1L << 30, "it is in KiB, not bytes, so this is a tebibyte or more");
        when("jute.maxbuffer", bytes -> bytes <= 16_384, "it is in bytes, so hardly any request would fit");
    }

    private void checkOpenDoors() {
        if ("yes".equals(settings.get("skipACL"))) {
            note("skipACL", "every client may read and change every znode");
        } else if (!subject.whole() && !settings.getOrDefault("skipACL", "no").matches("(?i)no|false")) {
            note("skipACL", "ignored: only the exact value yes turns ACLs off");
        }
        if (isOn("sslQuorum") && isOn("portUnification")) {
            note(
                    "portUnification",
                    "the peer ports still take plaintext callers. Turn it off once every node has sslQuorum");
        }
        if (isOn("sslQuorum")
                && settings.getOrDefault("ssl.quorum.clientAuth", "").matches("(?i)none|want")) {
            note("ssl.quorum.clientAuth", "a caller needs no certificate to act as a member");
        }
        if (isOn("quorum.auth.enableSasl") && !isOn("quorum.auth.serverRequireSasl")) {
            note("quorum.auth.enableSasl", "it keeps nobody out until quorum.auth.serverRequireSasl is true");
        }
    }

    private void checkIdleKeys() {
        boolean standalone =
                subject.members() != null && subject.members().members().isEmpty();
        boolean adminTls = isOn("admin.forceHttps") || isOn("admin.portUnification");
        needs(
                "ssl.quorum.keyStore.location",
                isOn("sslQuorum") || isOn("portUnification") || adminTls,
                "sslQuorum=true, so members talk in plaintext");
        needs(
                "ssl.keyStore.location",
                number("secureClientPort", 0) > 0 || isOn("client.portUnification"),
                "secureClientPort or client.portUnification=true, so clients talk in plaintext");
        needs(
                "metricsProvider.httpPort",
                settings.getOrDefault("metricsProvider.className", "").endsWith(".PrometheusMetricsProvider"),
                "Apache's PrometheusMetricsProvider as metricsProvider.className");
        needs(
                "superUser",
                settings.containsKey("java.security.auth.login.config"),
                "a JAAS file, since it names a SASL user");
        if (isOn("localSessionsUpgradingEnabled")) {
            needs("localSessionsUpgradingEnabled", isOn("localSessionsEnabled"), "localSessionsEnabled=true");
        }
        needs("quorate.log.fileMegabytes", settings.containsKey("quorate.log.file"), "quorate.log.file");
        needs("quorate.log.keptFiles", settings.containsKey("quorate.log.file"), "quorate.log.file");
        for (String key : List.of("reconfigEnabled", "sslQuorum", "localSessionsEnabled", "quorum.auth.enableSasl")) {
            if (isOn(key)) {
                needs(
                        key,
                        !standalone,
                        "an ensemble. A lone server is one only with a server line and standaloneEnabled=false");
            }
        }
    }

    private void needs(String key, boolean present, String what) {
        if (!settings.getOrDefault(key, "").isEmpty() && !present) {
            note(key, "it has no effect without " + what);
        }
    }

    private void when(String key, LongPredicate odd, String remark) {
        if (settings.getOrDefault(key, "").matches("-?[0-9]{1,18}") && odd.test(number(key, 0))) {
            note(key, remark);
        }
    }

    private long number(String key, long fallback) {
        try {
            return Long.decode(settings.getOrDefault(key, "").replaceFirst("^0+(?=[0-9])", ""));
        } catch (NumberFormatException absent) {
            return fallback;
        }
    }

    private boolean isOn(String key) {
        return Boolean.parseBoolean(settings.get(key));
    }

    private void note(String key, String remark) {
        remarks.add(key + ": " + remark);
    }
}
