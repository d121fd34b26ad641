package io.quorate.tree;

/**
 * What a tree is made with.
 *
 * @param digestEnabled whether transactions carry digests, and those carried are compared
 * @param skipAcl whether everyone may do everything
 * @param hashSeed a server draws it at random, so that clients cannot choose names that collide
 */
public record TreeSettings(boolean digestEnabled, boolean skipAcl, long hashSeed) {
    public static TreeSettings defaults() {
        return new TreeSettings(true, false, 0);
    }
}
