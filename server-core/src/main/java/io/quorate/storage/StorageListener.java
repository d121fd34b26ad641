package io.quorate.storage;

import java.io.IOException;

/** What a store reports. Calls come on its own threads, and must be quick. */
public interface StorageListener {
    /** The log writer has begun to write a batch or an epoch. Until {@link #syncFinished}, it waits for the disk. */
    default void syncStarted() {}

    default void syncFinished(long durationNanos, int txns, long bytes) {}

    default void snapshotStarted(long zxid) {}

    /** With its size when unpacked, or 0 bytes if it was given up. */
    default void snapshotFinished(long zxid, long durationNanos, long bytes) {}

    /** Nothing more will become durable, and the node must stop. Called at most once, on the replica thread. */
    void failed(IOException cause);
}
