package io.quorate.acceptance.compat;

import io.quorate.acceptance.harness.Node;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.jute.Record;
import org.apache.zookeeper.ZooDefs.Ids;
import org.apache.zookeeper.ZooDefs.OpCode;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.data.ACL;
import org.apache.zookeeper.data.Id;
import org.apache.zookeeper.proto.CreateRequest;
import org.apache.zookeeper.proto.CreateTTLRequest;
import org.apache.zookeeper.proto.DeleteRequest;
import org.apache.zookeeper.proto.GetDataRequest;
import org.apache.zookeeper.proto.RequestHeader;
import org.apache.zookeeper.proto.SetACLRequest;
import org.apache.zookeeper.proto.SetDataRequest;

/** Goes round the Java client's own checks, as clients in other languages do, and notes the server's error codes. */
final class OddRequests extends ZooKeeper {
    private static final List<String> PATHS = Arrays.asList(
            null,
            "",
            "/",
            "//",
            "odd",
            "odd/x",
            "/odd/",
            "/odd//x",
            "//odd",
            "/odd/.",
            "/odd/..",
            "/odd/...",
            "/odd/./x",
            "/odd/a\0",
            "/odd/\t",
            "/odd/\u0085",
            "/odd/\ue000",
            "/odd/😀",
            "/odd/é",
            "/missing/",
            "/zookeeper",
            "/zookeeper/config",
            "/zookeeper/quota");
    private static final List<String> IDS = List.of(
            "",
            "anyone",
            "a:b",
            ":b",
            "a:",
            ":",
            "a:b:",
            "a::b",
            "1.2.3.4",
            "1.2.3",
            "1.2.3.4/32",
            "1.2.3.4/33",
            "1.2.3.4/",
            "001.2.3.4",
            "::",
            "::1/128",
            "::1/129",
            "1::2::3",
            "1:2:3:4:5:6:7::",
            "::ffff:1.2.3.4");

    private final List<String> lines = new ArrayList<>();

    private OddRequests(Node node) throws IOException {
        super(node.address(), 60_000, event -> {});
    }

    static Transcript sendAll(Node node) throws Exception {
        try (OddRequests client = new OddRequests(node)) {
            client.send(OpCode.create, new CreateRequest("/odd", null, Ids.OPEN_ACL_UNSAFE, 0));
            client.sendPaths();
            client.sendFlags();
            client.sendAcls();
            return new Transcript(client.lines);
        }
    }

    private void sendPaths() throws InterruptedException {
        for (String path : PATHS) {
            send(OpCode.create, new CreateRequest(path, null, Ids.OPEN_ACL_UNSAFE, 0));
            send(OpCode.create, new CreateRequest(path, null, Ids.OPEN_ACL_UNSAFE, 2));
            // These four requests have one layout.
            for (int read : List.of(OpCode.getData, OpCode.exists, OpCode.getChildren, OpCode.getAllChildrenNumber)) {
                send(read, new GetDataRequest(path, false));
            }
            send(OpCode.setData, new SetDataRequest(path, null, -1));
            send(OpCode.setACL, new SetACLRequest(path, Ids.OPEN_ACL_UNSAFE, -1));
            send(OpCode.delete, new DeleteRequest(path, -1));
        }
    }

    private void sendFlags() throws InterruptedException {
        for (int flags = -1; flags <= 7; flags++) {
            for (int opcode : List.of(OpCode.create, OpCode.create2, OpCode.createContainer)) {
                send(opcode, new CreateRequest("/odd/" + opcode + "." + flags, null, Ids.OPEN_ACL_UNSAFE, flags));
            }
            for (long ttl : new long[] {0, (1L << 40) - 1, 1L << 40}) {
                send(OpCode.createTTL, new CreateTTLRequest("/odd/t" + flags, null, Ids.OPEN_ACL_UNSAFE, flags, ttl));
            }
        }
    }

    private void sendAcls() throws InterruptedException {
        send(OpCode.create, new CreateRequest("/odd/acl", null, null, 2));
        send(OpCode.create, new CreateRequest("/odd/acl", null, List.of(), 2));
        for (String scheme : List.of("world", "auth", "digest", "ip", "super", "")) {
            for (String id : IDS) {
                send(OpCode.create, new CreateRequest("/odd/acl", null, List.of(new ACL(-1, new Id(scheme, id))), 2));
            }
        }
    }

    private void send(int opcode, Record request) throws InterruptedException {
        int code = cnxn.submitRequest(new RequestHeader(0, opcode), request, null, null)
                .getErr();
        lines.add(opcode + " " + request.toString().replace("\n", "") + " -> " + code);
    }
}
