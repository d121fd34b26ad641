package io.quorate.tree;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.quorate.txn.Slice;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The contents of a quota's limits node or stats node. A field that is not set is -1. */
public record QuotaText(long count, long bytes, long countHardLimit, long byteHardLimit) {
    public static final QuotaText UNSET = new QuotaText(-1, -1, -1, -1);

    private static final Pattern SEPARATORS = Pattern.compile("[,;]+");

    /** Null if the text is not pairs of a name and a number. */
    public static @Nullable QuotaText parse(Slice data) {
        if (data.isNull()) {
            return null;
        }
        QuotaText parsed = UNSET;
        String text = new String(data.array(), data.offset(), data.length(), UTF_8);
        for (String pair : text.isEmpty() ? new String[0] : SEPARATORS.split(text, 0)) {
            String[] parts = pair.split("=", 0);
            if (parts.length < 2) {
                return null;
            }
            try {
                parsed = parsed.with(parts[0], parts[1].isEmpty() ? -1 : Long.parseLong(parts[1]));
            } catch (NumberFormatException e) {
                return null;
            }
        }
        return parsed;
    }

    private QuotaText with(String name, long value) {
        return switch (name) {
            case "count" -> new QuotaText(value, bytes, countHardLimit, byteHardLimit);
            case "bytes" -> new QuotaText(count, value, countHardLimit, byteHardLimit);
            case "countHardLimit" -> new QuotaText(count, bytes, value, byteHardLimit);
            case "byteHardLimit" -> new QuotaText(count, bytes, countHardLimit, value);
            default -> this;
        };
    }

    /** The stray equals sign lets releases before 3.7 read the soft limits. */
    public String format() {
        String soft = "count=" + count + ",bytes=" + bytes;
        return countHardLimit < 0 && byteHardLimit < 0
                ? soft
                : soft + "=;byteHardLimit=" + byteHardLimit + ";countHardLimit=" + countHardLimit;
    }
}
