/** Walks and deletes whole subtrees, and batches writes, in bounded memory, on the command's thread. */
package io.quorate.cli.znode.subtree;
