package io.quorate.client;

/** What a notification reports, and the modes of a watch on that very path that it fires. */
enum WatchEvent {
    CREATED(1, WatchTable.DATA | WatchTable.PERSISTENT | WatchTable.RECURSIVE),
    DELETED(2, WatchTable.ANY),
    DATA_CHANGED(3, WatchTable.DATA | WatchTable.PERSISTENT | WatchTable.RECURSIVE),
    CHILDREN_CHANGED(4, WatchTable.CHILDREN | WatchTable.PERSISTENT);

    final int code;
    final int modes;

    WatchEvent(int code, int modes) {
        this.code = code;
        this.modes = modes;
    }
}
