package io.quorate.cli.context;

import io.quorate.wire.OpCode;
import java.io.EOFException;
import java.io.IOException;
import org.apache.jute.InputArchive;
import org.apache.jute.OutputArchive;
import org.apache.zookeeper.AsyncCallback;
import org.apache.zookeeper.Watcher;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.client.HostProvider;
import org.apache.zookeeper.client.ZKClientConfig;
import org.apache.zookeeper.common.PathUtils;
import org.apache.zookeeper.proto.GetACLRequest;
import org.apache.zookeeper.proto.GetACLResponse;
import org.apache.zookeeper.proto.ReplyHeader;
import org.apache.zookeeper.proto.RequestHeader;
import org.jspecify.annotations.Nullable;

/** Apache's client, which can also ask a Quorate node what no stat shows: that a znode is a container, or has a TTL. */
public final class KindAskingClient extends ZooKeeper {
    private final String chroot;

    KindAskingClient(
            String servers, String chroot, int timeoutMillis, Watcher link, HostProvider hosts, ZKClientConfig config)
            throws IOException {
        super(servers, timeoutMillis, link, false, hosts, config);
        this.chroot = chroot.length() <= 1 ? "" : chroot;
    }

    /** As {@code getACL}, but the callback's context is the {@link Answer}. */
    public void getAclAndKind(String path, AsyncCallback.ACLCallback callback) {
        PathUtils.validatePath(path);
        String stored = path.length() == 1 && !chroot.isEmpty() ? chroot : chroot + path;
        GetACLRequest request = new GetACLRequest(stored) {
            @Override
            public void serialize(OutputArchive out, String tag) throws IOException {
                super.serialize(out, tag);
                out.writeInt(OpCode.ASK_KIND, "kind");
            }
        };
        Answer answer = new Answer();
        RequestHeader header = new RequestHeader(0, OpCode.GET_ACL);
        cnxn.queuePacket(header, new ReplyHeader(), request, answer, callback, path, stored, answer, null);
    }

    /** The reply to a getACL, with what follows it. */
    public static final class Answer extends GetACLResponse {
        private @Nullable Long storedOwner;

        /** As {@link io.quorate.txn.NodeKind#ofOwner} reads it, but 0 for an ephemeral. Null if the server did not say. */
        public @Nullable Long storedOwner() {
            return storedOwner;
        }

        @Override
        public void deserialize(InputArchive in, String tag) throws IOException {
            super.deserialize(in, tag);
            try {
                storedOwner = in.readLong("kind");
            } catch (EOFException ignoredTheQuestion) {
                storedOwner = null;
            }
        }
    }
}
