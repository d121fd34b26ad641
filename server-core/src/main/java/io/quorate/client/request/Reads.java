package io.quorate.client.request;

import io.quorate.client.limit.ClientSettings;
import io.quorate.client.limit.Shares;
import io.quorate.client.limit.Work;
import io.quorate.client.session.Availability;
import io.quorate.client.session.Identities;
import io.quorate.client.session.Session;
import io.quorate.client.watch.WatchRequests;
import io.quorate.client.watch.WatchTable;
import io.quorate.tree.DataTree;
import io.quorate.tree.SealedZnode;
import io.quorate.tree.Znode;
import io.quorate.txn.ZnodePath;
import io.quorate.wire.Acl;
import io.quorate.wire.BigEndian;
import io.quorate.wire.ErrorCode;
import io.quorate.wire.Identity;
import io.quorate.wire.MalformedException;
import io.quorate.wire.OpCode;
import io.quorate.wire.WireReader;
import io.quorate.wire.WireWriter;
import java.util.List;

/** Answers one connection's requests that need no leader, from the input array straight into the link's output. */
public final class Reads {
    private static final int BYTES_PER_NAME = 32;
    private static final int MAX_COUNTED_NAMES = 1 << 17;
    private static final int UNKNOWN_REPLY_BYTES = 64 << 10;
    private static final int MAX_MULTI_READ_BYTES = 8 << 20;

    private final ClientSettings settings;
    private final Availability availability;
    private final Shares.Share share;
    private final Session session;
    private final Replies replies;
    private final WatchTable.Watcher watcher;
    private final WatchRequests watchRequests;

    public Reads(
            ClientSettings settings,
            Availability availability,
            Shares.Share share,
            Session session,
            Replies replies,
            WatchTable.Watcher watcher) {
        this.settings = settings;
        this.availability = availability;
        this.share = share;
        this.session = session;
        this.replies = replies;
        this.watcher = watcher;
        watchRequests = new WatchRequests(availability, watcher, replies);
    }

    /** Answers a request that has nothing ahead of it, from where it lies in the input. */
    void answerNow(int xid, int opcode, byte[] bytes, int from, int to, List<Identity> caller) {
        answer(xid, opcode, bytes, from, to, caller);
        share.spend(Work.ofRead(opcode, to - from, replies.endAtOnce(opcode, bytes, from, to, caller)));
        watcher.enforceLimit();
    }

    /** Returns the work that it took. */
    long answer(Request request) {
        long before = share.spent();
        answer(request.xid, request.opcode, request.body, 0, request.body.length, request.identities);
        share.spend(Work.ofRead(request.opcode, request.body.length, replies.end(request, null)));
        watcher.enforceLimit();
        return share.spent() - before;
    }

    int ephemeralCount() {
        return tree().ephemerals(session.id()).size();
    }

    /** A guess from the tree as it is now. It keeps a queue of small requests from turning into a huge backlog. */
    int expectedReplyBytes(int opcode, byte[] bytes, int from, int to, List<Identity> caller) {
        try {
            return switch (opcode) {
                case OpCode.GET_DATA, OpCode.GET_CHILDREN, OpCode.GET_CHILDREN2, OpCode.GET_ACL -> {
                    Znode node = tree().find(ZnodePath.readUnchecked(new WireReader(bytes, from, to)));
                    if (node == null) {
                        yield 0;
                    }
                    yield opcode == OpCode.GET_DATA
                            ? node.dataLength()
                            : bytesOfNames(
                                    opcode == OpCode.GET_ACL
                                            ? node.acl().entries().size()
                                            : node.childCount());
                }
                case OpCode.GET_EPHEMERALS -> bytesOfNames(ephemeralCount());
                case OpCode.WHO_AM_I -> bytesOfNames(caller.size());
                case OpCode.MULTI_READ -> UNKNOWN_REPLY_BYTES;
                default -> 0;
            };
        } catch (MalformedException e) {
            return 0;
        }
    }

    private static int bytesOfNames(int count) {
        return Math.min(count, MAX_COUNTED_NAMES) * BYTES_PER_NAME;
    }

    private DataTree tree() {
        return availability.tree();
    }

    private void answer(int xid, int opcode, byte[] bytes, int from, int to, List<Identity> caller) {
        if (opcode == OpCode.SET_WATCHES || opcode == OpCode.SET_WATCHES2) {
            replies.begin(xid, watchRequests.rearm(opcode, new WireReader(bytes, from, to), caller));
            return;
        }
        WireWriter out = replies.begin(opcode == OpCode.PING ? Replies.PING_XID : xid, ErrorCode.OK);
        ErrorCode error;
        try {
            error = switch (opcode) {
                case OpCode.GET_DATA, OpCode.EXISTS, OpCode.GET_CHILDREN, OpCode.GET_CHILDREN2 ->
                    watchable(opcode, bytes, from, to, caller, out);
                default -> other(opcode, new WireReader(bytes, from, to), caller, out);
            };
        } catch (MalformedException e) {
            error = ErrorCode.MARSHALLING_ERROR;
        }
        if (error != ErrorCode.OK) {
            // What was written in vain is not in the reply, by whose size the rest is charged.
            share.spend((long) Work.LISTING_BYTE * replies.fail(out, error));
        }
    }

    /** The hot path. Its reader and path never leave it, so the compiler keeps them off the heap. */
    private ErrorCode watchable(int opcode, byte[] bytes, int from, int to, List<Identity> caller, WireWriter out) {
        WireReader in = new WireReader(bytes, from, to);
        ZnodePath path = ZnodePath.readUnchecked(in);
        boolean watch = in.readBool();
        Znode node = tree().find(path);
        if (node == null) {
            if (opcode == OpCode.EXISTS && path.containsNul()) {
                return ErrorCode.BAD_ARGUMENTS;
            }
        } else if (!tree().permits(node.acl(), Acl.READ, caller)) {
            return ErrorCode.NO_AUTH;
        } else if (opcode == OpCode.GET_DATA) {
            replies.writeValue(out, node.data());
            node.writeStat(out);
        } else if (!write(opcode, node, out, replyLimit(settings.bufferBytes()))) {
            return ErrorCode.MARSHALLING_ERROR;
        }
        if (watch && (node != null || opcode == OpCode.EXISTS)) {
            int mode = opcode == OpCode.GET_DATA || opcode == OpCode.EXISTS ? WatchTable.DATA : WatchTable.CHILDREN;
            watcher.add(mode, new ZnodePath(bytes, path.offset(), path.length()));
        }
        return node == null ? ErrorCode.NO_NODE : ErrorCode.OK;
    }

    /** Returns false if the names of the children take more than {@code limitBytes}. */
    private static boolean write(int opcode, Znode node, WireWriter out, long limitBytes) {
        if (opcode == OpCode.GET_DATA) {
            node.writeData(out);
        } else if (opcode != OpCode.EXISTS && !node.writeChildren(out, limitBytes)) {
            return false;
        }
        if (opcode != OpCode.GET_CHILDREN) {
            node.writeStat(out);
        }
        return true;
    }

    /** However small the heap, there is room for the largest value. */
    private long replyLimit(long affordableBytes) {
        return Math.max(affordableBytes, 2L * settings.maxFrameBytes());
    }

    private ErrorCode other(int opcode, WireReader in, List<Identity> caller, WireWriter out) {
        return switch (opcode) {
            case OpCode.PING -> ErrorCode.OK;
            case OpCode.GET_ACL -> acl(in, caller, out);
            case OpCode.GET_ALL_CHILDREN_NUMBER -> descendants(in, caller, out);
            case OpCode.MULTI_READ -> multiRead(in, caller, out);
            case OpCode.GET_EPHEMERALS -> ephemerals(in.readStringOrEmpty(), out);
            case OpCode.WHO_AM_I -> whoAmI(caller, out);
            case OpCode.ADD_WATCH -> watchRequests.add(in, out);
            case OpCode.CHECK_WATCHES -> watchRequests.check(in, false);
            case OpCode.REMOVE_WATCHES -> watchRequests.check(in, true);
            default -> throw new IllegalStateException("opcode " + opcode + " is not a read");
        };
    }

    private ErrorCode acl(WireReader in, List<Identity> caller, WireWriter out) {
        ZnodePath path = ZnodePath.readUnchecked(in);
        Znode node = tree().find(path);
        if (node == null) {
            return ErrorCode.NO_NODE;
        }
        if (tree().permits(node.acl(), Acl.ADMIN, caller) && !SealedZnode.include(path)) {
            node.acl().writeTo(out);
        } else if (tree().permits(node.acl(), Acl.READ, caller)) {
            share.spend((long) Work.IDENTITY * node.acl().entries().size());
            out.writeAcls(node.acl().entries().stream().map(Reads::withoutHash).toList());
        } else {
            return ErrorCode.NO_AUTH;
        }
        node.writeStat(out);
        if (in.remaining() == Integer.BYTES && in.readInt() == OpCode.ASK_KIND) {
            out.writeLong(node.kind().owner(0, node.ttlMillis()));
        }
        return ErrorCode.OK;
    }

    private static Acl withoutHash(Acl entry) {
        Identity identity = entry.identity();
        return identity.scheme().equals("digest")
                ? new Acl(entry.perms(), new Identity("digest", Identities.user(identity) + ":x"))
                : entry;
    }

    private ErrorCode descendants(WireReader in, List<Identity> caller, WireWriter out) {
        Znode node = tree().find(ZnodePath.readUnchecked(in));
        if (node == null) {
            return ErrorCode.NO_NODE;
        }
        out.writeInt(node.descendantCount());
        return tree().permits(node.acl(), Acl.READ, caller) ? ErrorCode.OK : ErrorCode.NO_AUTH;
    }

    /** One frame can name a large node thousands of times, so the reply has a limit. */
    private ErrorCode multiRead(WireReader in, List<Identity> caller, WireWriter out) {
        int start = out.size();
        long limitBytes = replyLimit(Math.min(settings.bufferBytes() / 2, MAX_MULTI_READ_BYTES));
        for (int type = MultiHeader.read(in); type != MultiHeader.END; type = MultiHeader.read(in)) {
            if ((type != OpCode.GET_DATA && type != OpCode.GET_CHILDREN) || out.size() - start > limitBytes) {
                return ErrorCode.MARSHALLING_ERROR;
            }
            Znode node = tree().find(ZnodePath.readUnchecked(in));
            in.readBool();
            if (node == null) {
                MultiHeader.writeError(out, ErrorCode.NO_NODE.code());
            } else if (tree().permits(node.acl(), Acl.READ, caller)) {
                if (!write(type, node, MultiHeader.writeSuccess(out, type), limitBytes - (out.size() - start))) {
                    return ErrorCode.MARSHALLING_ERROR;
                }
            } else {
                MultiHeader.writeError(out, ErrorCode.NO_AUTH.code());
            }
        }
        MultiHeader.writeEnd(out);
        return ErrorCode.OK;
    }

    private ErrorCode ephemerals(String prefixText, WireWriter out) {
        ZnodePath prefix = ZnodePath.of(prefixText.trim().equals("/") || prefixText.isBlank() ? "" : prefixText);
        share.spend((long) Work.EPHEMERAL * ephemeralCount());
        int start = out.reserve(Integer.BYTES);
        int count = 0;
        for (ZnodePath path : tree().ephemerals(session.id())) {
            if (path.startsWith(prefix)) {
                if (out.size() - start + path.length() > replyLimit(settings.bufferBytes())) {
                    return ErrorCode.MARSHALLING_ERROR;
                }
                path.writeTo(out);
                count++;
            }
        }
        BigEndian.setInt(out.array(), start, count);
        return ErrorCode.OK;
    }

    private ErrorCode whoAmI(List<Identity> caller, WireWriter out) {
        share.spend((long) Work.IDENTITY * caller.size());
        List<Identity> shown = Identities.withoutHashes(caller);
        out.writeInt(shown.size());
        shown.forEach(out::writeIdentity);
        return ErrorCode.OK;
    }
}
