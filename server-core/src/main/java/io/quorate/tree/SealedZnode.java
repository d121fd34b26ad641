package io.quorate.tree;

import io.quorate.txn.NodeKind;
import io.quorate.txn.Txn;
import io.quorate.txn.WriteRequest;
import io.quorate.txn.ZnodePath;
import io.quorate.wire.Acl;
import io.quorate.wire.Identity;
import io.quorate.wire.OpCode;
import io.quorate.wire.WireReader;
import io.quorate.wire.WireWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A znode in which the server keeps a text of its own: inside one entry of the ACL, {@code digest:NAME:1:TEXT}. Only the
 * server writes there, whatever ACLs, a super user or skipACL say.
 *
 * <p>Every server replicates and stores such an entry without looking at it. But none takes a digest id with two colons
 * from a client, not even from a super user, so the entry cannot be forged. And all of them hide what follows the first
 * colon from a mere reader, so the znode can stay readable for the programs that walk the whole tree.
 */
public enum SealedZnode {
    LIMITS("/zookeeper/limits", "table", "quorate-limits"),
    PASSWORDS("/zookeeper/passwords", "state", "quorate-passwords");

    private static final String SCHEME = "digest";
    private static final Acl READABLE = new Acl(Acl.READ, Identity.ANYONE);
    private static final int PERSISTENT = 0;
    private static final int ANY_VERSION = -1;

    /** It has a child and a read-only ACL, so that no ordinary client can delete either under a leader of another kind. */
    @SuppressWarnings("ImmutableEnumChecker") // A path never changes its bytes.
    private final ZnodePath parent;

    @SuppressWarnings("ImmutableEnumChecker")
    private final ZnodePath path;

    private final String seal;

    SealedZnode(String parent, String child, String name) {
        this.parent = ZnodePath.of(parent);
        path = ZnodePath.of(parent + "/" + child);
        seal = name + ":1:";
    }

    /** Whether the path is one of these znodes, its parent, or anything else below that. */
    public static boolean include(ZnodePath any) {
        return any.isBelow(ZnodePath.SYSTEM) && (LIMITS.covers(any) || PASSWORDS.covers(any));
    }

    public static boolean isAt(ZnodePath any) {
        return any.equals(LIMITS.path) || any.equals(PASSWORDS.path);
    }

    /** The id of an ACL entry as it may be printed. */
    public static String withoutSecret(String id) {
        return id.startsWith(PASSWORDS.seal) ? PASSWORDS.seal + "x" : id;
    }

    private boolean covers(ZnodePath any) {
        return any.isBelow(parent) || any.equals(parent);
    }

    /** Null if the tree holds no text that a server has written. */
    public @Nullable String read(DataTree tree) {
        Znode node = tree.find(path);
        return node == null ? null : textOf(node.acl().entries());
    }

    /** Null unless the transaction stores this znode's text. */
    public @Nullable String writtenBy(Txn txn) {
        if (txn.session() != 0 || txn.type() != OpCode.SET_ACL) {
            return null;
        }
        WireReader body = txn.body();
        return ZnodePath.readUnchecked(body).equals(path) ? textOf(body.readAcls()) : null;
    }

    private @Nullable String textOf(List<Acl> acl) {
        for (Acl entry : acl) {
            Identity sealed = entry.identity();
            if (sealed.scheme().equals(SCHEME) && sealed.id().startsWith(seal)) {
                return sealed.id().substring(seal.length());
            }
        }
        return null;
    }

    /** False if a client has left a znode here that {@link #writes} cannot replace, and that may yet be swept away. */
    public boolean wouldLast(DataTree tree) {
        Znode node = tree.find(path);
        return node == null || node.kind() == NodeKind.PERSISTENT || node.childCount() == 0;
    }

    /** The writes that put the text into the tree, whatever clients have left in its place. The last one counts. */
    public List<WriteRequest> writes(DataTree tree, String text) {
        List<WriteRequest> writes = new ArrayList<>();
        Znode above = tree.find(parent);
        ensure(parent, above, writes);
        if (above != null && !above.acl().entries().equals(List.of(READABLE))) {
            writes.add(setAcl(parent, List.of(READABLE)));
        }
        ensure(path, tree.find(path), writes);
        writes.add(setAcl(path, List.of(READABLE, new Acl(0, new Identity(SCHEME, seal + text)))));
        return writes;
    }

    private static void ensure(ZnodePath path, @Nullable Znode present, List<WriteRequest> writes) {
        boolean fleeting = present != null && present.kind() != NodeKind.PERSISTENT && present.childCount() == 0;
        if (fleeting) {
            writes.add(write(OpCode.DELETE, path, out -> out.writeInt(ANY_VERSION)));
        }
        if (fleeting || present == null) {
            writes.add(write(
                    OpCode.CREATE,
                    path,
                    out -> out.writeString("").writeAcls(List.of(READABLE)).writeInt(PERSISTENT)));
        }
    }

    private static WriteRequest setAcl(ZnodePath path, List<Acl> acl) {
        return write(OpCode.SET_ACL, path, out -> out.writeAcls(acl).writeInt(ANY_VERSION));
    }

    private static WriteRequest write(int opcode, ZnodePath path, Consumer<WireWriter> rest) {
        WireWriter body = new WireWriter();
        path.writeTo(body);
        rest.accept(body);
        return new WriteRequest(0, 0, opcode, body.toByteArray(), List.of(Identity.SUPER));
    }
}
