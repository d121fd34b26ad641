package io.quorate.net;

import io.quorate.host.Loop;
import java.net.InetSocketAddress;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Logs callers that fail their handshake, at a rate that they cannot drive up. */
final class Refusals {
    private static final Logger LOG = LoggerFactory.getLogger(Refusals.class);
    private static final long QUIET_MILLIS = 5_000;
    private static final int MAX_REASON_CHARS = 300;

    private final Loop loop;
    private long quietUntilMillis;
    private long unlogged;

    Refusals(Loop loop) {
        this.loop = loop;
    }

    void note(InetSocketAddress caller, String reason) {
        if (loop.nowMillis() < quietUntilMillis) {
            unlogged++;
            return;
        }
        LOG.warn(
                "The handshake with {} failed: {}{}",
                caller,
                reason.substring(0, Math.min(reason.length(), MAX_REASON_CHARS)).replaceAll("\\p{Cntrl}", "?"),
                unlogged == 0 ? "" : " (and " + unlogged + " others since the last such line)");
        quietUntilMillis = loop.nowMillis() + QUIET_MILLIS;
        unlogged = 0;
    }
}
