package io.quorate.client;

import io.quorate.client.session.Availability;
import io.quorate.replica.Upstream;
import io.quorate.tree.Znode;
import io.quorate.txn.Graft;
import io.quorate.txn.Txn;
import io.quorate.txn.WriteRequest;
import io.quorate.wire.Identity;
import io.quorate.wire.OpCode;
import io.quorate.wire.WireWriter;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Proposes an operator's grafts, and tells what became of them. Only one request is in flight, so a client's write never
 * waits behind more than one.
 */
public final class Grafting {
    private static final int ANY_VERSION = -1;

    /**
     * A committed request.
     *
     * @param differing how many of its znodes now have other data or another ACL than was asked for
     */
    public record Committed(Txn txn, int differing) {}

    private record Waiting(int cxid, List<Graft> grafts, Consumer<Optional<Committed>> done) {}

    private final Upstream upstream;
    private final Availability availability;
    private @Nullable Waiting waiting;
    private int requests;

    Grafting(Upstream upstream, Availability availability) {
        this.upstream = upstream;
        this.availability = availability;
    }

    /**
     * For a node that serves as the leader. {@code done} gets nothing if the leadership ends first, so that the outcome is
     * unknown, or if an earlier request is still in flight.
     *
     * @param encoded the same grafts
     */
    public void submit(List<Graft> grafts, byte[] encoded, Consumer<Optional<Committed>> done) {
        if (waiting != null) {
            done.accept(Optional.empty());
            return;
        }
        // The server's other writes that await an outcome, its changes of members, count upwards from 0.
        int cxid = Integer.MIN_VALUE | requests++;
        waiting = new Waiting(cxid, grafts, done);
        grafts.stream()
                .filter(graft -> graft.ifPresent() == Graft.IfPresent.REPLACE_DATA_AND_ACL)
                .forEach(this::replaceAcl);
        upstream.submit(new WriteRequest(0, cxid, Graft.OPCODE, encoded, List.of()));
    }

    /** A multi cannot hold this. It goes first, so that old data never shows under a laxer ACL. */
    private void replaceAcl(Graft graft) {
        Znode present = availability.tree().find(graft.path());
        if (present != null && !present.acl().isEncodedAs(graft.encodedAcl())) {
            WireWriter body = new WireWriter();
            graft.path().writeTo(body);
            body.writeAcls(graft.encodedAcl().reader().readAcls()).writeInt(ANY_VERSION);
            upstream.submit(new WriteRequest(0, 0, OpCode.SET_ACL, body.toByteArray(), List.of(Identity.SUPER)));
        }
    }

    void applied(Txn txn) {
        Waiting asked = waiting;
        if (asked != null && txn.session() == 0 && txn.cxid() == asked.cxid) {
            waiting = null;
            int differing = (int) asked.grafts.stream().filter(this::differs).count();
            asked.done.accept(Optional.of(new Committed(txn, differing)));
        }
    }

    private boolean differs(Graft graft) {
        Znode node = availability.tree().find(graft.path());
        return node == null || !node.data().sameAs(graft.data()) || !node.acl().isEncodedAs(graft.encodedAcl());
    }

    void suspend() {
        Waiting asked = waiting;
        waiting = null;
        if (asked != null) {
            asked.done.accept(Optional.empty());
        }
    }
}
