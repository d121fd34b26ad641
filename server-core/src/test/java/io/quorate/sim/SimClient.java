package io.quorate.sim;

import io.quorate.host.Link;
import io.quorate.host.LinkCause;
import io.quorate.host.LinkHandler;
import io.quorate.primary.PrimarySettings;
import io.quorate.txn.Txn;
import io.quorate.wire.Acl;
import io.quorate.wire.BigEndian;
import io.quorate.wire.ErrorCode;
import io.quorate.wire.OpCode;
import io.quorate.wire.WireReader;
import io.quorate.wire.WireWriter;
import io.quorate.wire.Zxid;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.random.RandomGenerator;

/** A client that speaks the real protocol, moves between nodes, and checks what every reply promises. */
final class SimClient {
    static final int TIMEOUT_MILLIS = 4000;
    static final int EPHEMERAL = 1;
    private static final int PING_XID = -2;
    private static final int WATCH_XID = -1;

    /** {@code body} is null if the connection was lost first. */
    record Reply(ErrorCode error, long zxid, WireReader body) {
        boolean ok() {
            return error == ErrorCode.OK;
        }
    }

    private record Call(int xid, boolean write, Consumer<Reply> done) {}

    final SimProcess process;
    Consumer<String> watcher = path -> {};
    Runnable onConnect = () -> {};

    /** Whether it would rather read from a node that has no leader than go elsewhere. */
    boolean acceptsReadOnly;

    boolean resumesSessions = true;

    /** How often in a row a connect response is lost that would give its session another password. */
    int losesNewPasswords;

    private final World world;
    private final int timeoutMillis;
    private final RandomGenerator timing;
    private final LongSupplier nextNode;
    private final ArrayDeque<Call> calls = new ArrayDeque<>();
    private Connection connection;
    private long session;
    private byte[] password = new byte[16];
    private long lastZxid;
    private int xid;
    private int connections;
    private int passwordsLost;

    /** Whether it knows that its session is a global one, and so can be resumed on any node. */
    private boolean global;

    SimClient(World world, long host, LongSupplier nextNode) {
        this.world = world;
        this.nextNode = nextNode;
        timing = world.timing();
        process = new SimProcess(host, world.agenda, timing, () -> {});
        process.clockRate = world.clockRate();
        timeoutMillis = world.sessionTimeouts.getAsInt();
        world.oracle.sessions.onExpiry(this::checkTrust);
        connect();
        watchSilence();
    }

    boolean isConnected() {
        return connection.established;
    }

    /** How many connections it has had. */
    int connections() {
        return connections;
    }

    boolean isReadOnly() {
        return connection.readOnly;
    }

    /** The node that it is connected to, or is trying. */
    long node() {
        return connection.node;
    }

    int callsInFlight() {
        return calls.size();
    }

    long session() {
        return session;
    }

    private void connect() {
        connection = new Connection(nextNode.getAsLong());
        world.network.dial(process, connection.node, Network.Port.CLIENT, connection, link -> {});
    }

    private void watchSilence() {
        process.after(timeoutMillis / 6, () -> {
            if (world.agenda.millis() - connection.heardAt > timeoutMillis * 2 / 3) {
                disconnect();
            } else if (connection.established) {
                send(PING_XID, OpCode.PING, new WireWriter());
            }
            watchSilence();
        });
    }

    /**
     * I11. A client that trusts its session believes that it holds its ephemerals, and once the session has expired any
     * other client can take them.
     */
    private void checkTrust() {
        if (connection.established
                && world.agenda.millis() < connection.trustedUntil
                && world.oracle.sessions.hasExpired(session)
                && keepsLeases(world.node(connection.node))) {
            throw new Violation("I11 one holder: the session of client " + process.host + " on node " + connection.node
                    + " has expired, and the client trusts it for another "
                    + (connection.trustedUntil - world.agenda.millis()) + " ms");
        }
    }

    /** An Apache leader confirms no quorum, so under one only a voter that makes a quorum with it can be sure. */
    private boolean keepsLeases(SimNode node) {
        return world.shape.apache().isEmpty()
                || (!node.runsApache() && world.shape.voters() <= 3 && node.id <= world.shape.voters());
    }

    void disconnect() {
        if (connection.link != null) {
            connection.link.close();
        }
        connection.closed(LinkCause.CLOSED, "the client gave up");
    }

    void create(String path, int flags, Consumer<Reply> done) {
        WireWriter body = new WireWriter().writeString(path).writeBuffer(new byte[8]);
        call(OpCode.CREATE, true, body.writeAcls(Acl.OPEN).writeInt(flags), reply -> {
            global |= flags == EPHEMERAL && reply.ok();
            done.accept(reply);
        });
    }

    void call(int opcode, boolean write, WireWriter body, Consumer<Reply> done) {
        calls.add(new Call(++xid, write, done));
        send(xid, opcode, body);
    }

    private void send(int requestXid, int opcode, WireWriter body) {
        WireWriter out = connection.link.out();
        int frame = out.beginFrame();
        out.writeInt(requestXid).writeInt(opcode).writeRaw(body.toByteArray()).endFrame(frame);
    }

    private void answered(WireReader in) {
        int replyXid = in.readInt();
        long zxid = in.readLong();
        ErrorCode error = ErrorCode.of(in.readInt());
        if (replyXid == WATCH_XID) {
            in.skip(2 * Integer.BYTES);
            watcher.accept(in.readString());
            return;
        }
        if (global && !connection.replied) {
            world.oracle.sessions.settledAt(session, connection.earlierXid, world.oracle.resolve(zxid));
        }
        connection.replied = true;
        if (world.oracle.resolve(zxid) < world.oracle.resolve(lastZxid)) {
            throw new Violation("session order: a reply at " + Zxid.hex(zxid) + " after one at " + Zxid.hex(lastZxid));
        }
        lastZxid = zxid;
        if (replyXid == PING_XID) {
            return;
        }
        Call call = calls.poll();
        if (call == null || call.xid != replyXid) {
            throw new Violation("session order: the reply " + replyXid + " came out of turn");
        }
        if (call.write && connection.readOnly && error != ErrorCode.NOT_READ_ONLY) {
            throw new Violation("read-only mode: a write was answered with " + error);
        }
        Txn txn = world.oracle.committed(zxid);
        if (call.write
                && error == ErrorCode.OK
                && (txn == null || txn.session() != session || txn.cxid() != replyXid)) {
            throw new Violation("I1 durability: a write was acknowledged as " + Zxid.hex(zxid) + ", which is " + txn);
        }
        call.done.accept(new Reply(error, zxid, in));
    }

    private final class Connection implements LinkHandler {
        final long node;

        /** The last xid of the client's earlier connections. */
        final int earlierXid = xid;

        Link link;
        boolean readOnly;
        boolean replied;
        boolean established;
        boolean ended;
        boolean deaf;
        boolean foreign;
        long heardAt = world.agenda.millis();
        long trustedUntil;

        Connection(long node) {
            this.node = node;
        }

        @Override
        public void opened(Link opened) {
            link = opened;
            foreign = world.node(node).isForeign();
            if (ended) {
                opened.close();
                return;
            }
            WireWriter out = opened.out();
            int frame = out.beginFrame();
            out.writeInt(0).writeLong(lastZxid).writeInt(timeoutMillis).writeLong(session);
            out.writeBuffer(password).writeBool(acceptsReadOnly).endFrame(frame);
        }

        @Override
        public int received(byte[] bytes, int from, int to) {
            heardAt = world.agenda.millis();
            int at = from;
            while (!ended && to - at >= Integer.BYTES && to - at - Integer.BYTES >= BigEndian.getInt(bytes, at)) {
                int start = at + Integer.BYTES;
                at = start + BigEndian.getInt(bytes, at);
                WireReader in = new WireReader(bytes, start, at);
                if (established) {
                    answered(in);
                } else if (!deaf) {
                    admitted(in);
                }
            }
            // No server can help an answer that is held up on its way, so the promise assumes a time for delivery.
            long deliveryMillis = Math.min(timeoutMillis / 6, PrimarySettings.graceMillis(Shape.TICK_MILLIS) * 4 / 5);
            long answeredAt = Math.min(heardAt, ((SimLink) link).lastSentHereMillis() + deliveryMillis);
            trustedUntil = answeredAt + (long) (timeoutMillis * 2 / 3.0 / process.clockRate);
            checkTrust();
            return at;
        }

        private void admitted(WireReader in) {
            in.readInt();
            boolean expired = in.readInt() == 0;
            if (expired
                    && global
                    && !world.oracle.sessions.hasEnded(session)
                    && !world.oracle.passwords.excusesRefusal(session, foreign)) {
                throw new Violation("I12 no session lost: node " + node + " says that a live session has expired");
            }
            long granted = in.readLong();
            byte[] grantedPassword = in.readBuffer();
            if (granted == session
                    && !Arrays.equals(password, grantedPassword)
                    && passwordsLost++ < losesNewPasswords) {
                loseResponse();
                return;
            }
            passwordsLost = 0;
            session = granted;
            password = grantedPassword;
            readOnly = in.readBool();
            global = !expired && (global || !(readOnly || world.shape.localSessions()));
            if (readOnly && !acceptsReadOnly) {
                throw new Violation("read-only mode: a client that did not ask for it was admitted without a leader");
            }
            if (expired) {
                disconnect();
            } else {
                established = true;
                connections++;
                onConnect.run();
            }
        }

        /** Like Apache's client on Netty, it has sent a request without waiting, and gives up only after a while. */
        private void loseResponse() {
            deaf = true;
            send(++xid, OpCode.EXISTS, new WireWriter().writeString("/").writeBool(false));
            process.after(timeoutMillis / 4, () -> {
                if (!ended) {
                    disconnect();
                }
            });
        }

        @Override
        public void closed(LinkCause cause, String reason) {
            if (!ended) {
                ended = true;
                established = false;
                // Like Apache's client it forgets a read-only session, whose view may yet be cut.
                if (readOnly || !resumesSessions) {
                    global = false;
                    session = 0;
                    lastZxid = 0;
                }
                while (!calls.isEmpty()) {
                    calls.remove().done.accept(new Reply(null, 0, null));
                }
                process.after(5 + timing.nextInt(200), SimClient.this::connect);
            }
        }
    }
}
