/**
 * Finds a deletion in the history, and brings back what it removed. {@link io.quorate.cli.undelete.DeletionSearch} is pure.
 * All runs on the command's thread.
 */
package io.quorate.cli.undelete;
