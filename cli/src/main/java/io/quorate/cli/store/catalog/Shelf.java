package io.quorate.cli.store.catalog;

import io.quorate.storage.history.StopPoint;
import io.quorate.wire.Zxid;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a store holds of one history.
 *
 * @param bases by zxid; there is at least one
 * @param segments by where they begin
 */
public record Shelf(History history, List<Base> bases, List<Segment> segments) {
    public Base firstBase() {
        return bases.get(0);
    }

    public Base lastBase() {
        return bases.get(bases.size() - 1);
    }

    /** The highest zxid in it. Lost objects may have put that out of reach. */
    public long end() {
        return Math.max(
                lastBase().zxid(),
                segments.stream().mapToLong(Segment::last).max().orElse(0));
    }

    /** The newest base that a zxid can be restored from, if any. */
    public @Nullable Base baseFor(long zxid) {
        Base base = null;
        for (Base candidate : bases) {
            base = candidate.zxid() <= zxid ? candidate : base;
        }
        return base != null && zxid <= reach(base) ? base : null;
    }

    /** How far the segments lead from a base without a hole. */
    public long reach(Base base) {
        long reached = base.zxid();
        for (Segment segment : segments) {
            if (segment.after() <= reached) {
                reached = Math.max(reached, segment.last());
            }
        }
        return reached;
    }

    /** The fewest segments that hold all it has above {@code after} and up to {@code upTo}, in order. It steps over holes. */
    public List<Segment> path(long after, long upTo) {
        List<Segment> path = new ArrayList<>();
        long reached = after;
        int index = 0;
        while (reached < upTo && index < segments.size()) {
            long from = Math.max(reached, segments.get(index).after());
            Segment best = segments.get(index);
            for (; index < segments.size() && segments.get(index).after() <= from; index++) {
                best = segments.get(index).last() > best.last() ? segments.get(index) : best;
            }
            if (best.last() > reached) {
                path.add(best);
                reached = best.last();
            }
        }
        return path;
    }

    /** Whether a transaction up to {@code zxid} may lie at or after the point. */
    public boolean touches(StopPoint from, long zxid) {
        return from.isTime()
                ? segments.stream().anyMatch(segment -> segment.after() < zxid && segment.maxMillis() >= from.value())
                : zxid >= from.value();
    }

    /** The same history, from the newest base that comes before the point. */
    public Shelf since(StopPoint from) {
        int first = 0;
        while (first + 1 < bases.size()
                && bases.get(first + 1).zxid() < end()
                && !touches(from, bases.get(first + 1).zxid())) {
            first++;
        }
        return new Shelf(history, bases.subList(first, bases.size()), segments);
    }

    /** The transactions above {@code after} and up to {@code last} are in no segment. */
    public record Hole(long after, long last) {
        public String describe() {
            return "the transactions after " + Zxid.hex(after) + " and up to " + Zxid.hex(last);
        }
    }

    /** What is missing since the first base. A later base does not fill a hole, as it gives no point within it. */
    public List<Hole> holes() {
        List<Hole> holes = new ArrayList<>();
        long reached = firstBase().zxid();
        for (Segment segment : path(reached, Long.MAX_VALUE)) {
            if (segment.after() > reached) {
                holes.add(new Hole(reached, segment.after()));
            }
            reached = segment.last();
        }
        if (reached < end()) {
            holes.add(new Hole(reached, end()));
        }
        return holes;
    }

    /** The zxids that can be restored, as "A to B" for each unbroken run. */
    public List<String> runs() {
        List<String> runs = new ArrayList<>();
        long reached = -1;
        for (Base base : bases) {
            if (base.zxid() > reached) {
                reached = reach(base);
                runs.add(Zxid.hex(base.zxid()) + " to " + Zxid.hex(reached));
            }
        }
        return runs;
    }
}
