/**
 * {@code quorate bench}: a load generator for any server of the ZooKeeper protocol. One Netty thread owns every
 * session; the command's thread sets up work, keeps time and waits. Uses {@code wire}, not Apache's client.
 */
package io.quorate.cli.bench;
