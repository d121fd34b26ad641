package io.quorate.tree;

import io.quorate.txn.NodeKind;

/** A znode's stat as snapshots and digests have it, in a form that can be filled again and again. */
public class StoredStat {
    public long czxid;
    public long mzxid;
    public long pzxid;
    public long ctime;
    public long mtime;
    public int version;

    /** How many children the node has ever had. */
    public int cversion;

    public int aversion;

    /** See {@link NodeKind#owner}. */
    public long owner;

    public NodeKind kind = NodeKind.PERSISTENT;

    public final void setCreated(long zxid, long timeMillis, NodeKind newKind, long newOwner) {
        czxid = zxid;
        mzxid = zxid;
        pzxid = zxid;
        ctime = timeMillis;
        mtime = timeMillis;
        version = 0;
        cversion = 0;
        aversion = 0;
        owner = newOwner;
        kind = newKind;
    }

    public final void setModified(long zxid, long timeMillis, int newVersion) {
        mzxid = zxid;
        mtime = timeMillis;
        version = newVersion;
    }

    public final void copyFrom(StoredStat other) {
        setCreated(other.czxid, other.ctime, other.kind, other.owner);
        setModified(other.mzxid, other.mtime, other.version);
        pzxid = other.pzxid;
        cversion = other.cversion;
        aversion = other.aversion;
    }
}
