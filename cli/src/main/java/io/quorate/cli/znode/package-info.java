/**
 * The znode commands, on Apache's Java client so that they work with any ZooKeeper-protocol server. Everything runs on
 * the command's thread; the client's callbacks only hand replies over. May import the CLI frame.
 */
package io.quorate.cli.znode;
