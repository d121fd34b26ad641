package io.quorate.sim;

import io.quorate.client.session.SessionPasswords;
import io.quorate.host.Link;
import io.quorate.host.LinkCause;
import io.quorate.host.LinkHandler;
import io.quorate.wire.WireReader;
import io.quorate.wire.WireWriter;

/** I13: knows session ids, works out Apache's passwords, and must get no session while the cluster's are keyed. */
final class Thief {
    private static final long HOST = 99;
    private static final int REPLY_BYTES = 41;

    private final World world;
    private final SimProcess process;
    private int refusals;

    Thief(World world) {
        this.world = world;
        process = new SimProcess(HOST, world.agenda, world.timing(), () -> {});
    }

    int refusals() {
        return refusals;
    }

    /** Does nothing at a time or a node at which the guess would rightly work. */
    void tryToTake(long session, SimNode node) {
        if (session != 0 && !node.isForeign() && world.oracle.passwords.keyedSince() != 0) {
            Attempt attempt = new Attempt(session, node);
            process.run(() -> world.network.dial(process, node.id, Network.Port.CLIENT, attempt, link -> {}));
        }
    }

    private final class Attempt implements LinkHandler {
        private final long session;
        private final SimNode node;
        private final long keyedSince = world.oracle.passwords.keyedSince();
        private final boolean global;
        private Link link;

        Attempt(long session, SimNode node) {
            this.session = session;
            this.node = node;
            global = node.isUp() && node.tree().sessions().containsKey(session);
            world.oracle.passwords.guessSent(session);
        }

        @Override
        public void opened(Link opened) {
            link = opened;
            WireWriter out = opened.out();
            int frame = out.beginFrame();
            out.writeInt(0).writeLong(0).writeInt(SimClient.TIMEOUT_MILLIS).writeLong(session);
            out.writeBuffer(SessionPasswords.derived().of(session)).writeBool(false);
            out.endFrame(frame);
        }

        @Override
        public int received(byte[] bytes, int from, int to) {
            if (to - from < REPLY_BYTES) {
                return from;
            }
            boolean granted = new WireReader(bytes, from + 2 * Integer.BYTES, to).readInt() != 0;
            if (!granted) {
                refusals++;
                world.oracle.passwords.guessRefused(session);
            } else if (global && !node.isForeign() && keyedSince == world.oracle.passwords.keyedSince()) {
                throw new Violation("I13 no take-over: node " + node.id + " accepted a guessed password");
            }
            link.close();
            return to;
        }

        @Override
        public void closed(LinkCause cause, String reason) {}
    }
}
