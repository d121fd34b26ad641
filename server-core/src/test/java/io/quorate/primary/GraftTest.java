package io.quorate.primary;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.quorate.tree.DataTree;
import io.quorate.tree.StoredStat;
import io.quorate.tree.TreeSettings;
import io.quorate.tree.TreeWalk;
import io.quorate.tree.Znode;
import io.quorate.txn.Graft;
import io.quorate.txn.NodeKind;
import io.quorate.txn.Slice;
import io.quorate.txn.Txn;
import io.quorate.txn.TxnOp;
import io.quorate.txn.WriteRequest;
import io.quorate.txn.ZnodePath;
import io.quorate.wire.Acl;
import io.quorate.wire.ErrorCode;
import io.quorate.wire.Identity;
import io.quorate.wire.MalformedException;
import io.quorate.wire.OpCode;
import io.quorate.wire.WireReader;
import io.quorate.wire.WireWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class GraftTest {
    private static final List<Acl> LOCKED = List.of(new Acl(Acl.READ, new Identity("digest", "ann:hash")));

    private final Standalone server = new Standalone();

    @Test
    void anyTreeArrivesWithItsCountersWhereverItIsCutAndHoweverOftenAPartIsRepeated() {
        for (int seed = 0; seed < 200; seed++) {
            Random random = new Random(seed);
            List<Graft> grafts = new ArrayList<>();
            grow(random, "/top", Graft.COUNT_AS_NEW, 3, grafts);
            Standalone target = new Standalone();
            for (int done = 0; done < grafts.size(); ) {
                int end = Math.min(grafts.size(), done + 1 + random.nextInt(8));
                Txn txn = propose(target, 0, grafts.subList(Math.max(0, done - random.nextInt(3)), end));
                assertThat(Standalone.outcome(txn)).as("seed %d", seed).isEqualTo(ErrorCode.OK);
                target.commit(random.nextInt(3));
                done = end;
            }
            target.commit();

            assertThat(target.tree.alarms()).as("seed %d", seed).isZero();
            assertThat(target.tree.find("/top").descendantCount()).isEqualTo(grafts.size() - 1);
            for (Graft graft : grafts) {
                Znode node = target.tree.find(graft.path());
                assertThat(counter(node)).as("seed %d, %s", seed, graft.path()).isEqualTo(graft.counter());
                assertThat(node.kind()).isEqualTo(graft.kind());
                assertThat(node.ttlMillis()).isEqualTo(graft.ttlMillis());
                assertThat(node.acl().isEncodedAs(graft.encodedAcl())).isTrue();
            }
            for (TreeWalk walk = target.tree.walk(ZnodePath.of("/top"), TreeWalk.Order.ANY); walk.next(); ) {
                assertThat(target.tree.find(walk.path().parent()).pzxid())
                        .as("seed %d: a reconnecting watcher learns of %s", seed, walk.path())
                        .isGreaterThanOrEqualTo(walk.node().czxid());
            }
        }
    }

    private static void grow(Random random, String path, int parentCounter, int depth, List<Graft> into) {
        int children = depth == 0 ? 0 : random.nextInt(5);
        int counter = random.nextInt(20) == 0 ? Integer.MAX_VALUE : children + random.nextInt(2) * random.nextInt(99);
        NodeKind kind =
                List.of(NodeKind.PERSISTENT, NodeKind.CONTAINER, NodeKind.TTL).get(random.nextInt(3));
        into.add(new Graft(
                ZnodePath.of(path),
                random.nextBoolean() ? Slice.NULL : Slice.of(path.getBytes(UTF_8)),
                encoded(random.nextBoolean() ? LOCKED : Acl.OPEN),
                kind,
                kind == NodeKind.TTL ? 5000 : 0,
                counter,
                parentCounter,
                random.nextBoolean() ? Graft.IfPresent.KEEP : Graft.IfPresent.REPLACE_DATA));
        for (int child = 0; child < children; child++) {
            String name = child == 1 ? Graft.PASSING_CHILD : "n" + child;
            grow(random, path + "/" + name, counter, depth - 1, into);
        }
    }

    @Test
    void whatExistsIsKeptUnlessAskedAndItsCounterNeverFalls() {
        propose(server, 0, List.of(graft("/a", "new", 50, Graft.IfPresent.KEEP)));
        propose(server, 0, List.of(graft("/a", "old", 7, Graft.IfPresent.KEEP)));
        server.commit();
        assertThat(server.tree.find("/a").data().toByteArray()).asString().isEqualTo("new");

        for (int twice = 0; twice < 2; twice++) {
            propose(server, 0, List.of(graft("/a", "old", 7, Graft.IfPresent.REPLACE_DATA)));
            server.commit();
        }
        assertThat(server.tree.find("/a").data().toByteArray()).asString().isEqualTo("old");
        assertThat(server.tree.find("/a").version()).isEqualTo(1);
        assertThat(counter(server.tree.find("/a"))).isEqualTo(50);
    }

    @Test
    void aFailureNamesItsZnodeAndWritesNothing() {
        Txn txn = propose(
                server,
                0,
                List.of(graft("/a", "", 3, Graft.IfPresent.KEEP), graft("/b/c", "", 0, Graft.IfPresent.KEEP)));
        server.commit();

        assertThat(Standalone.outcome(txn)).isEqualTo(ErrorCode.NO_NODE);
        assertThat(((TxnOp.Multi) txn.decode().op()).steps().get(0))
                .isEqualTo(new TxnOp.Check(OpCode.CHECK, ZnodePath.of("/b/c"), 0));
        assertThat(server.tree.find("/a")).isNull();
    }

    @Test
    void noClientMayGraftAndNobodyIntoAFullTreeOrWithTtlsTurnedOff() {
        List<Graft> one = List.of(graft("/a", "", 0, Graft.IfPresent.KEEP));
        assertThat(Standalone.outcome(propose(server, Standalone.SESSION, one))).isEqualTo(ErrorCode.UNIMPLEMENTED);

        server.primary.limitTree(1, () -> {});
        assertThat(Standalone.outcome(propose(server, 0, one))).isEqualTo(Primary.TREE_FULL);

        Standalone plain = new Standalone(new DataTree(TreeSettings.defaults()), PrimarySettings.defaults());
        Graft ttl = new Graft(
                ZnodePath.of("/t"), Slice.EMPTY, encoded(Acl.OPEN), NodeKind.TTL, 5, 0, -1, Graft.IfPresent.KEEP);
        assertThat(Standalone.outcome(propose(plain, 0, List.of(ttl)))).isEqualTo(ErrorCode.UNIMPLEMENTED);
    }

    @Test
    void aDamagedRequestIsRefusedOrBecomesATransactionThatFits() {
        assertThatThrownBy(() -> Graft.readAll(
                        new WireReader(encode(List.of(graft("/zookeeper/x", "", 0, Graft.IfPresent.KEEP))))))
                .isInstanceOf(MalformedException.class);
        Random random = new Random(1);
        for (int round = 0; round < 3000; round++) {
            List<Graft> grafts = new ArrayList<>();
            grow(random, "/t" + round % 50, Graft.COUNT_AS_NEW, 1, grafts);
            byte[] body = encode(grafts);
            body[random.nextInt(body.length)] = (byte) random.nextInt();
            server.propose(new WriteRequest(0, 0, Graft.OPCODE, body, List.of()), 1);
            server.commit();
        }
        assertThat(server.tree.alarms()).isZero();
        assertThat(server.tree.nodeCount()).isGreaterThan(50);
    }

    private static Graft graft(String path, String data, int counter, Graft.IfPresent ifPresent) {
        return new Graft(
                ZnodePath.of(path),
                Slice.of(data.getBytes(UTF_8)),
                encoded(LOCKED),
                NodeKind.PERSISTENT,
                0,
                counter,
                Graft.COUNT_AS_NEW,
                ifPresent);
    }

    private static Slice encoded(List<Acl> acl) {
        return Slice.of(new WireWriter().writeAcls(acl).toByteArray());
    }

    private static byte[] encode(List<Graft> grafts) {
        WireWriter body = new WireWriter();
        grafts.forEach(graft -> graft.writeTo(body));
        return body.toByteArray();
    }

    private static Txn propose(Standalone target, long session, List<Graft> grafts) {
        return target.propose(new WriteRequest(session, 0, Graft.OPCODE, encode(grafts), List.of()), 1);
    }

    private static int counter(Znode node) {
        StoredStat stat = new StoredStat();
        node.readStoredStat(stat);
        return stat.cversion;
    }
}
