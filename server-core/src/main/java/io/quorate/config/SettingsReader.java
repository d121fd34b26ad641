package io.quorate.config;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.quorate.config.Keys.Known;
import io.quorate.config.Keys.Place;
import io.quorate.config.PropertiesFile.Line;
import io.quorate.config.Settings.Given;
import io.quorate.config.Value.Source;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Merges zoo.cfg with the system properties, and speaks up about keys that would do nothing. */
final class SettingsReader {
    private static final String PREFIX = "zookeeper.";
    private static final Pattern INVISIBLE = Pattern.compile("[\\p{Cf}\\p{Cc}\\p{Z}&&[^ \\t]]");
    private static final Pattern GUARDING_FAMILY =
            Pattern.compile("(?i)^(ssl|quorum\\.auth|enforce\\.auth|agent\\.tls|authProvider)");
    private static final Set<String> ALSO_WITHOUT_PREFIX = Set.of(
            "learner.closeSocketAsync",
            "leader.closeSocketAsync",
            "learner.asyncSending",
            "request_throttle_drop_stale");
    private static final String NEVER_IGNORED = " A security setting is never ignored: correct it or remove it";

    private final Settings settings;
    private final Map<String, String> idle = new TreeMap<>();

    private SettingsReader(PropertiesFile file) {
        settings = new Settings(file.path());
    }

    /** Of the properties, those that are {@code scripted} come from Apache's scripts and variables. */
    static Settings read(PropertiesFile file, Map<String, String> systemProperties, Set<String> scripted) {
        SettingsReader reader = new SettingsReader(file);
        new TreeMap<>(systemProperties)
                .forEach((name, value) ->
                        reader.takeProperty(name, value, scripted.contains(name) ? Source.ENV : Source.JVM));
        if (file.byteOrderMark()) {
            reader.settings.warn(file.path() + ": it starts with a byte order mark, so Apache would misread line 1");
        }
        Set<String> seen = new HashSet<>();
        for (Line line : file.lines()) {
            if (line.key() != null) {
                reader.takeLine(file.path() + ":" + line.number(), line.key(), line.value(), !seen.add(line.key()));
            }
        }
        reader.idle.forEach(reader::refuseUnlessSet);
        return reader.settings;
    }

    private void takeProperty(String property, String value, Source source) {
        boolean prefixed = property.startsWith(PREFIX);
        String name = prefixed ? property.substring(PREFIX.length()) : property;
        Known key = Keys.find(name);
        if (!prefixed && (key == null || key.place() != Place.JVM) && !ALSO_WITHOUT_PREFIX.contains(name)) {
            return;
        }
        if (key == null) {
            unknown("-D" + property, name);
        } else if (name.equals("sslQuorum")) {
            // Apache's guide offers this property, and Apache does not read it. To honour it would cut the node off
            // from its peers, and to ignore it opens nothing that was closed.
            settings.warn("-D" + property + ": it has no effect, here or on Apache. Traffic between members is"
                    + " plaintext unless zoo.cfg has sslQuorum=true");
        } else if (key.place() == Place.FILE) {
            misplaced("-D" + property, name, value, "it has no effect as a system property; it belongs in zoo.cfg.");
        } else if (key.place() == Place.JVM && prefixed) {
            misplaced("-D" + property, name, value, "it has no effect with this prefix; write -D" + name + ".");
        } else {
            settings.put(name, new Given(value.trim(), "-D" + property, source));
        }
    }

    private void takeLine(String place, String name, String value, boolean repeated) {
        refuseInvisible(place, name, name);
        Known key = Keys.find(name);
        String bare = name.startsWith(PREFIX) ? name.substring(PREFIX.length()) : name;
        if (key == null && Keys.find(bare) != null) {
            misplaced(
                    place + ": " + name,
                    bare,
                    value,
                    "it has no effect in zoo.cfg with this prefix; write " + bare + ".");
            return;
        }
        if (key != null && key.place() == Place.JVM) {
            misplaced(
                    place + ": " + name,
                    name,
                    value,
                    "it has no effect in zoo.cfg; add -D" + name + " to QUORATE_JAVA_OPTS.");
            return;
        }
        if (key == null) {
            unknown(place + ": " + Settings.shown(name), name);
        } else if (!Keys.isSecret(name)) {
            refuseInvisible(place, name, value);
        }
        Given earlier = settings.put(name, new Given(value, place, Source.FILE));
        if (repeated && earlier != null && !earlier.value().equals(value)) {
            settings.warn(name, "it overrides another value at " + earlier.place());
        } else if (earlier != null && !earlier.value().equals(value)) {
            settings.warn(name, "it overrides " + earlier.place() + ", which has another value");
        }
    }

    private void unknown(String where, String name) {
        if (name.equals("export")) {
            settings.warn(
                    where + ": this file is not a shell script, so the line sets nothing. Remove the word export.");
            return;
        }
        Optional<String> nearest = Keys.nearest(name);
        String remark = where + ": unknown key."
                + nearest.map(known -> " Did you mean " + Settings.shown(known) + "?")
                        .orElse("");
        if (GUARDING_FAMILY.matcher(name).find() || nearest.filter(Keys::guards).isPresent()) {
            throw new ConfigException(remark + NEVER_IGNORED);
        }

        settings.warn(remark);
    }

    private void misplaced(String where, String name, String value, String cause) {
        settings.warn(where + ": " + cause);
        boolean asksForGuard = Settings.isOff(value) == name.equals("DigestAuthenticationProvider.enabled");
        if (Keys.guards(name) && asksForGuard) {
            idle.put(name, where + ": " + cause);
        }
    }

    private void refuseUnlessSet(String name, String remark) {
        if (settings.get(name) == null) {
            throw new ConfigException(remark + NEVER_IGNORED);
        }
    }

    /** Editors save UTF-8, so that is how a pasted character got here, although the file is read as ISO-8859-1. */
    private static void refuseInvisible(String place, String name, String text) {
        String asSaved = new String(text.getBytes(ISO_8859_1), UTF_8);
        Matcher found = INVISIBLE.matcher(asSaved.contains("\ufffd") ? text : asSaved);
        if (found.find()) {
            int character = found.group().codePointAt(0);
            throw new ConfigException(String.format(
                    Locale.ROOT,
                    "%s: %s: the line holds the invisible character U+%04X (%s). Type the line again",
                    place,
                    Settings.shown(name.replaceAll("[^ -~]", "")),
                    character,
                    Character.getName(character)));
        }
    }
}
