package io.quorate.agent.audit;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.quorate.agent.api.ApiJson;
import io.quorate.agent.audit.AuditLine.Result;
import io.quorate.agent.http.OrderListener;
import java.net.InetAddress;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Makes the lines for operators' orders. */
final class OrderAudit implements OrderListener {
    /** More would let a stranger rotate the real orders out of the log. */
    static final int STRANGERS_PER_MINUTE = 100;

    /** Enough for an order that names a thousand sessions. */
    private static final int MAX_ORDER_CHARS = 32 << 10;

    private static final Pattern WORD_START = Pattern.compile("[/_-]+([a-z])");

    private final Consumer<String> ofOperators;
    private final Consumer<String> ofStrangers;
    private final LongSupplier nanoTime;
    private long minuteEndsNanos;
    private int strangers;
    private long unrecorded;

    OrderAudit(Consumer<String> ofOperators, Consumer<String> ofStrangers, LongSupplier nanoTime) {
        this.ofOperators = ofOperators;
        this.ofStrangers = ofStrangers;
        this.nanoTime = nanoTime;
        minuteEndsNanos = nanoTime.getAsLong();
    }

    @Override
    public synchronized void turnedAway(@Nullable String tokenName, InetAddress caller, String path, int status) {
        long now = nanoTime.getAsLong();
        if (now - minuteEndsNanos >= 0) {
            minuteEndsNanos = now + TimeUnit.MINUTES.toNanos(1);
            strangers = 0;
        }
        if (strangers == STRANGERS_PER_MINUTE) {
            unrecorded++;
            return;
        }
        strangers++;
        ofStrangers.accept(line(tokenName == null ? "anonymous" : "token:" + tokenName, caller, path)
                .with("status", status)
                .with("unrecorded", unrecorded == 0 ? null : unrecorded)
                .end(Result.FAILURE));
        unrecorded = 0;
    }

    @Override
    public void begun(String tokenName, InetAddress caller, String path) {
        ofOperators.accept(line("token:" + tokenName, caller, path).end(Result.INVOKED));
    }

    @Override
    public void ended(
            String tokenName, InetAddress caller, String path, @Nullable Object order, int status, boolean done) {
        ofOperators.accept(line("token:" + tokenName, caller, path)
                .with("order", order == null ? null : new String(ApiJson.write(order), UTF_8), MAX_ORDER_CHARS)
                .with("status", status)
                .end(Result.of(done)));
    }

    /** The operation is named after its route: {@code /v1/leader/transfer} is {@code leaderTransfer}. */
    private static AuditLine line(String user, InetAddress caller, String path) {
        String operation = WORD_START
                .matcher(path.replaceFirst("^(/v1)?/", ""))
                .replaceAll(start -> start.group(1).toUpperCase(Locale.ROOT));
        return AuditLine.EMPTY
                .with("user", user)
                .with("ip", caller.getHostAddress())
                .with("operation", operation);
    }
}
