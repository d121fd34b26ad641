package io.quorate.cli.doctor.evidence;

/** A period, with both ends included. */
public record Span(long fromMillis, long toMillis) {
    public long millis() {
        return toMillis - fromMillis;
    }

    public boolean contains(long millis) {
        return fromMillis <= millis && millis <= toMillis;
    }

    public boolean touches(Span other) {
        return fromMillis <= other.toMillis && other.fromMillis <= toMillis;
    }

    public long overlapMillis(Span other) {
        return Math.max(0, Math.min(toMillis, other.toMillis) - Math.max(fromMillis, other.fromMillis));
    }

    public Span widened(long millis) {
        return new Span(fromMillis - millis, toMillis + millis);
    }

    public Span shifted(long millis) {
        return new Span(fromMillis + millis, toMillis + millis);
    }
}
