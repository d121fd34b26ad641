package io.quorate.client;

import io.quorate.client.ClientListener.Drop;
import io.quorate.tree.AccessList;
import io.quorate.tree.TreeListener;
import io.quorate.tree.Znode;
import io.quorate.txn.Txn;
import io.quorate.txn.ZnodePath;
import io.quorate.wire.Acl;
import io.quorate.wire.ErrorCode;
import io.quorate.wire.OpCode;
import io.quorate.wire.WireWriter;
import java.util.ArrayList;
import java.util.List;

/** Applies committed transactions. Their notifications go out first, so the reply is put together aside. */
final class Delivery implements TreeListener {
    private final Context context;
    private final List<Connection> audience = new ArrayList<>();
    private final WireWriter replyBody = new WireWriter();

    // Of the transaction being applied.
    private long zxid;
    private boolean answering;
    private int opcode;
    private int errorCode;

    Delivery(Context context) {
        this.context = context;
    }

    void deliver(Txn txn) {
        Connection connection = context.connections.ofSession(txn.session());
        Request write = connection == null ? null : connection.pipeline.claim(txn);
        zxid = txn.zxid();
        opcode = txn.type();
        answering = write != null;
        errorCode = 0;
        replyBody.truncate(0);
        context.tree.apply(txn, this);
        if (opcode == OpCode.CLOSE_SESSION && txn.cxid() == 0) {
            context.events.expired(txn.session());
        }
        if (connection == null) {
            return;
        }
        if (write == null) {
            noticeForeign(connection);
        } else {
            settle(connection, write);
            connection.pipeline.advance();
        }
    }

    private void settle(Connection connection, Request write) {
        if (connection.isClosed()) {
            return;
        }
        if (errorCode == ErrorCode.SESSION_MOVED.code()) {
            connection.drop(Drop.SESSION_MOVED);
        } else if (!write.createsSession()) {
            reply(connection, write);
        } else if (errorCode != 0) {
            connection.close();
        } else if (connection.isAdmitting()) {
            connection.admission.grant(zxid);
        }
    }

    private void reply(Connection connection, Request write) {
        if (opcode == OpCode.MULTI) {
            MultiHeader.writeEnd(replyBody);
        }
        connection
                .replies
                .begin(write.xid, zxid, opcode == OpCode.MULTI ? 0 : errorCode)
                .writeRaw(replyBody.array(), 0, replyBody.size());
        connection.replies.end(write);
        if (write.opcode == OpCode.CLOSE_SESSION) {
            connection.close();
        }
    }

    /** A transaction of the connection's session that it did not ask for. One refused as moved is a stale node's. */
    private void noticeForeign(Connection connection) {
        if (opcode == OpCode.CLOSE_SESSION) {
            connection.close();
        } else if (connection.isEstablished()
                && zxid > connection.arrivalZxid
                && errorCode != ErrorCode.SESSION_MOVED.code()) {
            connection.drop(Drop.SESSION_MOVED);
        }
    }

    @Override
    public void created(int type, ZnodePath path, Znode node, AccessList parentAcl) {
        if (succeeded(type == OpCode.CREATE ? OpCode.CREATE : OpCode.CREATE2)) {
            path.writeTo(replyBody);
            if (type != OpCode.CREATE) {
                node.writeStat(replyBody);
            }
        }
        if (!context.watches.isEmpty()) {
            fire(WatchEvent.CREATED, path, node.acl());
            fire(WatchEvent.CHILDREN_CHANGED, path.parent(), parentAcl);
        }
    }

    @Override
    public void deleted(ZnodePath path, AccessList acl, AccessList parentAcl) {
        succeeded(OpCode.DELETE);
        if (!context.watches.isEmpty()) {
            fire(WatchEvent.DELETED, path, acl);
            fire(WatchEvent.CHILDREN_CHANGED, path.parent(), parentAcl);
        }
    }

    @Override
    public void dataChanged(ZnodePath path, Znode node) {
        if (succeeded(OpCode.SET_DATA)) {
            if (opcode == OpCode.RECONFIG) {
                node.writeData(replyBody);
            }
            node.writeStat(replyBody);
        }
        if (!context.watches.isEmpty()) {
            fire(WatchEvent.DATA_CHANGED, path, node.acl());
        }
    }

    @Override
    public void aclChanged(ZnodePath path, Znode node) {
        if (succeeded(OpCode.SET_ACL)) {
            node.writeStat(replyBody);
        }
    }

    @Override
    public void checked() {
        succeeded(OpCode.CHECK);
    }

    @Override
    public void failed(int code) {
        if (errorCode == 0) {
            errorCode = code;
        }
        if (answering && opcode == OpCode.MULTI) {
            MultiHeader.writeError(replyBody, code);
        }
    }

    /** Opens an operation's part of the reply, and says whether there is a reply. */
    private boolean succeeded(int type) {
        if (answering && opcode == OpCode.MULTI) {
            MultiHeader.writeSuccess(replyBody, type);
        }
        return answering;
    }

    private void fire(WatchEvent event, ZnodePath path, AccessList acl) {
        context.watches.trigger(event, path, audience);
        for (Connection watcher : audience) {
            if (context.tree.permits(acl, Acl.READ, watcher.credentials.identities())) {
                watcher.replies.notification(event, zxid, path);
            }
        }
        audience.clear();
    }
}
