package io.quorate.cli.inspect.source;

import io.quorate.cli.context.Durations;
import io.quorate.cli.output.CliException;
import io.quorate.storage.history.StopPoint;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.TemporalAccessor;
import java.time.zone.ZoneOffsetTransition;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Reads a place in the history as an operator types it. */
public final class Point {
    public static final String HELP = "A zxid such as 0x1000000af, a time such as 2025-03-01T12:00:00Z, or '10m ago'.";

    private Point() {}

    /** A time without a zone is this machine's, as it is for date(1). */
    public static @Nullable StopPoint parse(@Nullable String typed) {
        return typed == null ? null : parse(typed, ZoneId.systemDefault());
    }

    static StopPoint parse(String typed, ZoneId zone) {
        String text = typed.strip().toUpperCase(Locale.ROOT);
        try {
            if (text.matches("0X[0-9A-F]+")) {
                return StopPoint.zxid(Long.parseLong(text.substring(2), 16));
            }
            if (text.matches("[0-9]+")) {
                return StopPoint.zxid(Long.parseLong(text));
            }
            if (text.endsWith("AGO")) {
                long ago = Durations.parse(text.substring(0, text.length() - 3)).toMillis();
                return StopPoint.time(System.currentTimeMillis() - ago);
            }
            return StopPoint.time(
                    time(text.replace(' ', 'T').replace(',', '.'), zone).toEpochMilli());
        } catch (NumberFormatException | DateTimeException | ArithmeticException e) {
            throw CliException.usage("'" + typed + "' is neither a zxid nor a time")
                    .advise(HELP);
        }
    }

    private static Instant time(String text, ZoneId zone) {
        if (!text.contains("T")) {
            return LocalDate.parse(text).atStartOfDay(zone).toInstant();
        }
        TemporalAccessor time =
                DateTimeFormatter.ISO_DATE_TIME.parseBest(text, ZonedDateTime::from, LocalDateTime::from);
        if (!(time instanceof LocalDateTime local)) {
            return ((ZonedDateTime) time).toInstant();
        }
        ZoneOffsetTransition change = zone.getRules().getTransition(local);
        if (change != null) {
            String fate = change.isGap() ? " never came in " : " came twice in ";
            throw CliException.usage(local + fate + zone + ", where the clocks changed then")
                    .advise("Give " + local.atOffset(change.getOffsetBefore()) + " or "
                            + local.atOffset(change.getOffsetAfter()) + ".");
        }
        return local.atZone(zone).toInstant();
    }
}
