package io.quorate.cli.store.catalog;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One run of a cluster's transactions, as a folder of a store. Another begins wherever the next transaction cannot be shown
 * to follow the last.
 *
 * @param tag random, so that two writers who race never share a folder
 */
public record History(int number, Origin origin, int tag) implements Comparable<History> {
    private static final Pattern NAME = Pattern.compile("history-([0-9]{4,9})-(start|gap|restored)-([0-9a-f]{8})");

    /** What came before a history. */
    public enum Origin {
        START,
        /** Transactions that the store lacks. */
        GAP,
        /** The cluster went back to an earlier state. */
        RESTORED
    }

    public static @Nullable History parse(String folder) {
        Matcher name = NAME.matcher(folder);
        return name.matches()
                ? new History(
                        Integer.parseInt(name.group(1)),
                        Origin.valueOf(name.group(2).toUpperCase(Locale.ROOT)),
                        Integer.parseUnsignedInt(name.group(3), 16))
                : null;
    }

    public String folder() {
        return String.format(
                Locale.ROOT, "history-%04d-%s-%08x", number, origin.name().toLowerCase(Locale.ROOT), tag);
    }

    /** The key of the document that says which cluster it is of. */
    public String aboutKey() {
        return folder() + "/about.json";
    }

    @Override
    public int compareTo(History other) {
        return number != other.number ? Integer.compare(number, other.number) : Integer.compare(tag, other.tag);
    }
}
