package io.quorate.tree;

import io.quorate.txn.ZnodePath;

/**
 * What a tree is made with.
 *
 * @param digestEnabled whether transactions carry digests, and those carried are compared
 * @param skipAcl whether everyone may do everything
 * @param hashSeed a server draws it at random, so that clients cannot choose names that collide
 * @param scope the tree holds only this subtree, its ancestors and the server's own znodes. A server's is the root
 */
public record TreeSettings(boolean digestEnabled, boolean skipAcl, long hashSeed, ZnodePath scope) {
    public TreeSettings(boolean digestEnabled, boolean skipAcl, long hashSeed) {
        this(digestEnabled, skipAcl, hashSeed, ZnodePath.ROOT);
    }

    public static TreeSettings defaults() {
        return new TreeSettings(true, false, 0);
    }

    /** For a tool that needs one subtree. A digest is of a whole tree, so none is compared. */
    public TreeSettings narrowedTo(ZnodePath top) {
        return top.isRoot() ? this : new TreeSettings(false, skipAcl, hashSeed, top);
    }

    boolean holds(ZnodePath path) {
        return scope.isRoot()
                || path.isRoot()
                || path.isBelow(scope)
                || path.equals(scope)
                || scope.isBelow(path)
                || path.equals(ZnodePath.SYSTEM)
                || path.isBelow(ZnodePath.SYSTEM);
    }
}
