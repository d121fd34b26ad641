/** The primitives that every ZooKeeper protocol and file is made of. Used on any thread; imports nothing of ours. */
package io.quorate.wire;
