package io.quorate.cli.undelete;

/**
 * Deletes in a subtree that belong together.
 *
 * @param session the one that began it; 0 if the server swept a container or a TTL node away
 * @param beforeZxid the last transaction before it began
 * @param znodes how many it deleted, without the ephemerals that are known as such
 * @param whole whether the top of the subtree went too
 * @param beginningSeen false if more of it may lie before the logs
 */
record Deletion(
        long session,
        long beforeZxid,
        long firstZxid,
        long firstMillis,
        long lastZxid,
        long lastMillis,
        long znodes,
        boolean whole,
        boolean beginningSeen) {}
