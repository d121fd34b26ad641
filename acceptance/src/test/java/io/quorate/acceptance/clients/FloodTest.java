package io.quorate.acceptance.clients;

import static io.quorate.acceptance.harness.Implementation.QUORATE;
import static org.assertj.core.api.Assertions.assertThat;

import io.quorate.acceptance.harness.Clients;
import io.quorate.acceptance.harness.Harness;
import io.quorate.acceptance.harness.Node;
import io.quorate.acceptance.harness.Patience;
import io.quorate.wire.Acl;
import io.quorate.wire.OpCode;
import io.quorate.wire.WireWriter;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.apache.zookeeper.Watcher.Event.KeeperState;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.client.ZKClientConfig;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class FloodTest {
    private static final byte[] LARGE = new byte[1_000_000];

    @RegisterExtension
    final Harness harness = new Harness();

    private final List<Runnable> pushers = new ArrayList<>();

    /** Between them the rude clients ask for hundreds of times the server's memory. */
    @Test
    void rudeClientsCostBoundedMemoryAndAPoliteOneCarriesOn() throws Exception {
        Node node = harness.ensemble(QUORATE).jvm("-Xmx128m").start().node(1);
        Caller polite = Caller.open(harness, node.address(), new ZKClientConfig());
        ZooKeeper client = polite.connected();
        Clients.create(client, "/small", "");
        client.setData(Clients.create(client, "/large", ""), LARGE, -1);

        ByteBuffer reads =
                frames(1000, OpCode.GET_DATA, out -> out.writeString("/large").writeBool(false));
        ByteBuffer writes = frames(
                5000,
                OpCode.SET_DATA,
                out -> out.writeString("/").writeString("x").writeInt(-1));
        ByteBuffer unfinished = frames(
                        1, OpCode.SET_DATA, out -> out.writeString("/").writeBuffer(LARGE))
                .limit(999_000);
        for (int i = 0; i < 150; i++) {
            rude(node, unfinished);
            rude(node, i < 8 ? writes : i < 50 ? reads : ByteBuffer.allocate(4).putInt(0, Integer.MAX_VALUE));
        }
        for (int round = 0; round < 200; round++) {
            pushers.forEach(Runnable::run);
            client.setData("/small", new byte[] {(byte) round}, round);
            assertThat(client.getData("/small", false, null)).containsExactly(round);
        }

        assertThat(polite.states()).containsExactly(KeeperState.SyncConnected);
        assertThat(node.log()).doesNotContain("OutOf");
        Patience.await("the flood of writes")
                .until(() -> client.exists("/", false).getVersion() == 8 * 5000);
    }

    /** The node does not exist when the reads arrive, and the second write forces all their replies out at once. */
    @Test
    void aClientWhoseRepliesCannotFitIsDroppedAndTheirMemoryFreed() throws Exception {
        Node node = harness.ensemble(QUORATE).jvm("-Xmx128m").start().node(1);
        ZooKeeper client = node.client();
        for (int i = 0; i < 20; i++) {
            String path = "/grown" + i;
            ByteBuffer create = frames(
                    1,
                    OpCode.CREATE,
                    out -> out.writeString(path)
                            .writeBuffer(new byte[50_000])
                            .writeAcls(Acl.OPEN)
                            .writeInt(0));
            ByteBuffer reads =
                    frames(900, OpCode.GET_DATA, out -> out.writeString(path).writeBool(false));
            ByteBuffer delete =
                    frames(1, OpCode.DELETE, out -> out.writeString(path).writeInt(-1));
            rude(
                    node,
                    ByteBuffer.allocate(100_000)
                            .put(create)
                            .put(reads)
                            .put(delete)
                            .flip());
        }
        Patience.await("all the writes").until(() -> {
            pushers.forEach(Runnable::run);
            return client.exists("/", false).getCversion() >= 19;
        });
        Patience.await("a client dropped")
                .until(() -> Integer.parseInt(node.mntr().get("zk_num_alive_connections")) < 21);
        assertThat(Clients.create(client, "/after", "")).isEqualTo("/after");
        assertThat(node.log()).doesNotContain("OutOf");
    }

    /** Opens a session, sends what the server will take, and never reads. */
    private void rude(Node node, ByteBuffer requests) throws IOException {
        SocketChannel socket = harness.own(
                SocketChannel.open(new InetSocketAddress(InetAddress.getLoopbackAddress(), node.clientPort())));
        WireWriter hello = new WireWriter().writeInt(28).writeInt(0).writeLong(0);
        socket.write(
                ByteBuffer.wrap(hello.writeInt(120_000).writeLong(0).writeInt(0).toByteArray()));
        socket.configureBlocking(false);
        ByteBuffer left = requests.duplicate();
        pushers.add(() -> {
            try {
                socket.write(left);
            } catch (IOException dropped) {
                left.position(left.limit());
            }
        });
    }

    private static ByteBuffer frames(int count, int opcode, Consumer<WireWriter> body) {
        WireWriter out = new WireWriter();
        for (int xid = 1; xid <= count; xid++) {
            int frame = out.beginFrame();
            body.accept(out.writeInt(xid).writeInt(opcode));
            out.endFrame(frame);
        }
        return ByteBuffer.allocateDirect(out.size())
                .put(out.array(), 0, out.size())
                .flip();
    }
}
