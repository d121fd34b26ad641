/**
 * Reads and repairs a node's files with no server running, through the server's own storage and tree. Runs on the
 * command's thread. May import the CLI's frame, cluster and znode, and server-core.
 */
package io.quorate.cli.inspect;
