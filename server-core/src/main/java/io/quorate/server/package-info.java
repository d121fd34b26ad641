/**
 * One node: storage, ZAB and the client service, put together on one {@link io.quorate.net.NetLoop}. Its public
 * methods are for any thread, and several nodes can share a JVM.
 */
package io.quorate.server;
