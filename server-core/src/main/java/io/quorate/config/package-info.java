/**
 * Reads zoo.cfg, myid, ZooKeeper's system properties and the dynamic config files into validated records, once, and
 * writes the dynamic files. It resolves no name and opens no socket.
 */
package io.quorate.config;
