package io.quorate.cli.doctor.logs;

import io.quorate.agent.api.recording.Event;
import io.quorate.agent.api.recording.EventCause;
import io.quorate.agent.api.recording.EventKind;
import java.util.function.Consumer;

/** The addresses that Apache's ports are bound to, and the addresses that it dials in vain. */
final class PortLines {
    private final Consumer<Event> events;
    private final Troubles troubles;
    private String bound = "";
    private boolean lacksClientPort;

    PortLines(Consumer<Event> events, Troubles troubles) {
        this.events = events;
        this.troubles = troubles;
    }

    /** Returns whether the line was about a port. */
    boolean read(Entry entry) {
        LogLine line = entry.line();
        clientPort(line);
        if (line.says("Cannot open channel to ") || line.says("Cannot open secure channel to ")) {
            dialFailed(entry);
        } else if (line.says("My election bind port")
                || (line.numberAt(line.messageAt(), 10) != null && line.mentions(" is accepting connections now"))) {
            bound = Quote.clean(line.wordAfter("bind port:"), true);
            boolean all = bound.contains("0.0.0.0") || bound.contains("0:0:0:0:0:0:0:0");
            events.accept(Event.of(line.millis(), EventKind.LISTENING, bound)
                    .because(all ? EventCause.NONE : isLoopback(bound) ? EventCause.LOOPBACK : EventCause.ONE_ADDRESS));
            if (bound.contains("/127.0.1.1:") && !bound.startsWith("/")) {
                // Debian's /etc/hosts gives the host's own name this address.
                boundToLoopback(line);
            }
        } else {
            return false;
        }
        return true;
    }

    /** A server line may hold the client port, so it is missing only if nothing is bound before the node is up. */
    private void clientPort(LogLine line) {
        if (line.says("clientPort is not set")
                || line.says("binding to port")
                || line.says("secureClientPortAddress is")) {
            lacksClientPort = line.says("clientPort");
        } else if (lacksClientPort && (line.is("LOOKING") || line.says("Using checkIntervalMs"))) {
            lacksClientPort = false;
            troubles.fault(
                    line, EventCause.NO_CLIENT_PORT, null, () -> "clientPort is not set, and no client port was bound");
        }
    }

    private void dialFailed(Entry entry) {
        LogLine line = entry.line();
        String address = Quote.clean(line.wordAfter("election address"), true);
        // Java prints a name that has no address without the slash, or with a note in its place.
        boolean unresolved = address.contains("<unresolved>") || (address.contains(":") && !address.contains("/"));
        Failure shown = entry.details().isEmpty() ? Failure.of(line.message()) : entry.failure();
        // A peer that refuses the caller's certificate may hang up before the caller has read its alert.
        boolean refusedMidway = shown == Failure.RESET && entry.thrownIn("ServerHelloDone");
        Failure failure =
                refusedMidway ? Failure.TLS : unresolved && shown == Failure.OTHER ? Failure.UNRESOLVED : shown;
        events.accept(Event.of(
                        line.millis(),
                        EventKind.ELECTION_DIAL_FAILED,
                        failure.words + (address.isEmpty() ? "" : " at " + address))
                .because(failure.cause())
                .withPeer(line.numberAfter("channel to ")));
        if (isLoopback(bound) && !unresolved && !address.isEmpty() && !isLoopback(address)) {
            boundToLoopback(line);
        }
    }

    private void boundToLoopback(LogLine line) {
        troubles.fault(line, EventCause.LOOPBACK, null, () -> "its election port is bound to " + bound);
    }

    private static boolean isLoopback(String address) {
        return address.contains("/127.") || address.contains("0:0:0:0:0:0:0:1");
    }
}
