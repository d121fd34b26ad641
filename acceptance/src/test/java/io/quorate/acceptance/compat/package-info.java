/** Quorate beside Apache ZooKeeper: the same answers to the same requests, and one ensemble made of both. */
package io.quorate.acceptance.compat;
