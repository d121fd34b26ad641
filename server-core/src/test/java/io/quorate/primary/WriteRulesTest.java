package io.quorate.primary;

import static io.quorate.primary.Write.CONTAINER;
import static io.quorate.primary.Write.EPHEMERAL;
import static io.quorate.primary.Write.PERSISTENT;
import static io.quorate.primary.Write.SEQUENTIAL;
import static io.quorate.primary.Write.TTL;
import static io.quorate.primary.Write.check;
import static io.quorate.primary.Write.createNode;
import static io.quorate.primary.Write.createTtl;
import static io.quorate.primary.Write.delete;
import static io.quorate.primary.Write.multi;
import static io.quorate.primary.Write.setAcl;
import static io.quorate.primary.Write.setData;
import static io.quorate.wire.ErrorCode.BAD_ARGUMENTS;
import static io.quorate.wire.ErrorCode.BAD_VERSION;
import static io.quorate.wire.ErrorCode.INVALID_ACL;
import static io.quorate.wire.ErrorCode.MARSHALLING_ERROR;
import static io.quorate.wire.ErrorCode.NODE_EXISTS;
import static io.quorate.wire.ErrorCode.NOT_EMPTY;
import static io.quorate.wire.ErrorCode.NO_AUTH;
import static io.quorate.wire.ErrorCode.NO_CHILDREN_FOR_EPHEMERALS;
import static io.quorate.wire.ErrorCode.NO_NODE;
import static io.quorate.wire.ErrorCode.OK;
import static io.quorate.wire.ErrorCode.UNIMPLEMENTED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.argumentSet;

import io.quorate.tree.TreeListener;
import io.quorate.txn.NodeKind;
import io.quorate.txn.Txn;
import io.quorate.wire.Acl;
import io.quorate.wire.ErrorCode;
import io.quorate.wire.Identity;
import io.quorate.wire.OpCode;
import io.quorate.wire.WireWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class WriteRulesTest {
    private static final Identity ALICE = new Identity("digest", "alice:hash");
    private static final List<Acl> NO_ENTRIES = List.of();

    private final Standalone server = new Standalone();

    static Stream<Arguments> refusals() {
        return Stream.of(
                argumentSet("unknown flags", createNode("/missing/x", "", 7), BAD_ARGUMENTS),
                argumentSet("TTL flag without a ttl", createNode("/x", "", TTL), BAD_ARGUMENTS),
                argumentSet("ttl of zero", createTtl("/x", TTL, 0), BAD_ARGUMENTS),
                argumentSet("ttl too long", createTtl("/x", TTL, 1L << 40), BAD_ARGUMENTS),
                argumentSet("TTL opcode for a plain node", createTtl("/x", PERSISTENT, -1), BAD_ARGUMENTS),
                argumentSet("no slash, before the ACL", createNode("x", "", NO_ENTRIES, 0), BAD_ARGUMENTS),
                argumentSet("ACL, before the parent", createNode("/missing/x", "", NO_ENTRIES, 0), INVALID_ACL),
                argumentSet("parent, before the path", createNode("/parent//x"), NO_NODE),
                argumentSet("permission, before the path", createNode("/locked/.."), NO_AUTH),
                argumentSet("trailing slash", createNode("/parent/"), BAD_ARGUMENTS),
                argumentSet("the root", createNode("/"), NODE_EXISTS),
                argumentSet("under an ephemeral", createNode("/ephemeral/x"), NO_CHILDREN_FOR_EPHEMERALS),
                argumentSet("null path", createNode(null), MARSHALLING_ERROR),
                argumentSet("delete a built-in", delete("/zookeeper/quota", -1), BAD_ARGUMENTS),
                argumentSet("permission, before the node", delete("/locked/missing", -1), NO_AUTH),
                argumentSet("delete with a trailing slash", delete("/parent/", -1), NO_NODE),
                argumentSet("version, before children", delete("/parent", 7), BAD_VERSION),
                argumentSet("children", delete("/parent", 0), NOT_EMPTY),
                argumentSet("set the empty path", setData("", "", -1), BAD_ARGUMENTS),
                argumentSet("set a malformed path", setData("/parent/", "", -1), BAD_ARGUMENTS),
                argumentSet("permission, before the version", setData("/locked", "", 7), NO_AUTH),
                argumentSet("set the config", setData("/zookeeper/config", "", -1), NO_AUTH),
                argumentSet("ACL, before the node", setAcl("/missing", NO_ENTRIES, -1), INVALID_ACL),
                argumentSet("aversion", setAcl("/parent", Acl.OPEN, 1), BAD_VERSION),
                argumentSet("check without READ", multi(check("/locked", -1)), NO_AUTH),
                argumentSet("check outside a multi", check("/parent", -1), UNIMPLEMENTED),
                argumentSet("setACL in a multi", multi(setAcl("/parent", Acl.OPEN, -1)), MARSHALLING_ERROR),
                argumentSet(
                        "unknown flags in a multi",
                        multi(createNode("/x"), createNode("/y", "", 7)),
                        MARSHALLING_ERROR),
                argumentSet(
                        "a client's deleteContainer",
                        Write.of(OpCode.DELETE_CONTAINER, new WireWriter().writeString("/parent/child")),
                        UNIMPLEMENTED));
    }

    @ParameterizedTest
    @MethodSource("refusals")
    void refusesWithTheFirstErrorAndChangesNothing(Write write, ErrorCode expected) {
        server.run(createNode("/parent"), createNode("/parent/child"), createNode("/ephemeral", "", EPHEMERAL));
        server.run(createNode("/locked", "", List.of(new Acl(Acl.ALL, ALICE)), PERSISTENT));
        long digest = server.tree.digest();

        assertThat(server.attempt(write)).isEqualTo(expected);
        assertThat(server.tree.digest()).isEqualTo(digest);
    }

    @Test
    void judgesAgainstWritesInFlight() {
        List<Txn> txns = Stream.of(
                        createNode("/a"),
                        createNode("/a/b"),
                        delete("/a", -1),
                        setAcl("/a", List.of(new Acl(Acl.DELETE, Identity.ANYONE)), 0),
                        createNode("/a/c"),
                        delete("/a/b", 0),
                        delete("/a", 0))
                .map(server::propose)
                .toList();
        server.commit();

        assertThat(txns).map(Standalone::outcome).containsExactly(OK, OK, NOT_EMPTY, OK, NO_AUTH, OK, OK);
    }

    @Test
    void everyCreationAdvancesTheSequence() {
        server.run(createNode("/q"), createNode("/q/plain"), delete("/q/plain", -1));
        server.run(multi(createNode("/q/n-", "", SEQUENTIAL), createNode("/q/", "", SEQUENTIAL)));

        assertThat(Standalone.children(server.tree, "/q")).containsExactlyInAnyOrder("n-0000000001", "0000000002");
        assertThat(server.tree.find("/q").cversion()).isEqualTo(4);
    }

    @Test
    void aFailedMultiBlamesOneStepAndLeavesNoTrace() {
        Txn failed = server.propose(multi(createNode("/a"), setData("/a", "x", 0), check("/a", 0), createNode("/b")));
        List<Integer> codes = new ArrayList<>();
        server.tree.apply(failed, new TreeListener() {
            @Override
            public void failed(int code) {
                codes.add(code);
            }
        });

        assertThat(codes).containsExactly(0, 0, BAD_VERSION.code(), -2);
        assertThat(server.attempt(createNode("/a"))).isEqualTo(OK);
    }

    @Test
    void flagsOverruleTheOpcodeOnlyInAMulti() {
        server.run(new Write(OpCode.CREATE, createNode("/alone", "", CONTAINER).body()));
        server.run(multi(
                new Write(OpCode.CREATE, createNode("/within", "", CONTAINER).body())));

        assertThat(server.tree.find("/alone").kind()).isEqualTo(NodeKind.PERSISTENT);
        assertThat(server.tree.find("/within").kind()).isEqualTo(NodeKind.CONTAINER);
    }

    @Test
    void ttlNodesAndSaslAclsAreOffByDefault() {
        Standalone plain = new Standalone(PrimarySettings.defaults());

        assertThat(plain.attempt(createTtl("/x", TTL, 5))).isEqualTo(UNIMPLEMENTED);
        assertThat(plain.attempt(createNode("/x", "", acl("sasl", "bob"), 0))).isEqualTo(INVALID_ACL);
    }

    @ParameterizedTest
    @CsvSource({
        "world,anyone,OK",
        "world,me,INVALID_ACL",
        "digest,a:b,OK",
        "digest,a,INVALID_ACL",
        "digest,a:,INVALID_ACL",
        "digest,a:b:c,INVALID_ACL",
        "ip,10.0.0.0/8,OK",
        "ip,localhost,INVALID_ACL",
        "sasl,zk/host@REALM,OK",
        "sasl,a@b@c,INVALID_ACL",
        "x509,CN=me,OK",
        "x509,me,INVALID_ACL",
        "super,x,INVALID_ACL",
        "auth,x,INVALID_ACL"
    })
    void checksTheIdsOfEachScheme(String scheme, String id, ErrorCode expected) {
        server.identities = List.of(new Identity("ip", "127.0.0.1"));

        assertThat(server.attempt(createNode("/x", "", acl(scheme, id), 0))).isEqualTo(expected);
    }

    @Test
    void authStandsForEachCallersOwnProvenIdentities() {
        Identity bob = new Identity("sasl", "bob");
        Acl auth = new Acl(Acl.READ, new Identity("auth", ""));
        server.identities = List.of(new Identity("ip", "127.0.0.1"), ALICE, bob, Identity.SUPER);
        server.run(createNode("/both", "", List.of(auth, Acl.OPEN.get(0), auth), 0));
        server.identities = List.of(bob);
        server.run(createNode("/one", "", List.of(auth, Acl.OPEN.get(0), auth), 0));

        assertThat(server.tree.find("/both").acl().entries())
                .containsExactly(new Acl(Acl.READ, ALICE), new Acl(Acl.READ, bob), Acl.OPEN.get(0));
        assertThat(server.tree.find("/one").acl().entries()).containsExactly(new Acl(Acl.READ, bob), Acl.OPEN.get(0));
    }

    @Test
    void refusesWhatWouldGrowTooLongForAPeer() {
        server.identities = List.of(new Identity("digest", "x".repeat(100_000) + ":hash"));
        List<Acl> manyAuths = IntStream.range(0, 50_000)
                .mapToObj(perms -> new Acl(perms, new Identity("auth", "")))
                .toList();
        Write[] steps = IntStream.range(0, 30)
                .mapToObj(index -> createNode("/n" + index, "", acl("auth", ""), 0))
                .toArray(Write[]::new);

        assertThat(server.attempt(createNode("/x", "", manyAuths, 0))).isEqualTo(INVALID_ACL);
        assertThat(server.attempt(multi(steps))).isEqualTo(BAD_ARGUMENTS);
        assertThat(server.attempt(setData("/", "x".repeat(2 * 0xfffff), -1))).isEqualTo(BAD_ARGUMENTS);
        assertThat(server.attempt(steps[0])).isEqualTo(OK);
    }

    @Test
    void reconfigIsJudgedBeforeItsPermission() {
        assertThat(server.attempt(reconfig(null))).isEqualTo(BAD_ARGUMENTS);
        assertThat(server.attempt(reconfig("members"))).isEqualTo(NO_AUTH);

        server.identities = List.of(Identity.SUPER);
        server.run(reconfig("members"));

        assertThat(server.tree.find("/zookeeper/config").data().toByteArray())
                .asString()
                .isEqualTo("members");
        assertThat(server.tree.find("/zookeeper/config").version()).isEqualTo(-1);
    }

    private static Write reconfig(String members) {
        return Write.of(
                OpCode.RECONFIG,
                new WireWriter()
                        .writeString(null)
                        .writeString(null)
                        .writeString(members)
                        .writeLong(-1));
    }

    private static List<Acl> acl(String scheme, String id) {
        return List.of(new Acl(Acl.ALL, new Identity(scheme, id)));
    }
}
