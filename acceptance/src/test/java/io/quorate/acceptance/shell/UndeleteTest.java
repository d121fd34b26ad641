package io.quorate.acceptance.shell;

import static io.quorate.acceptance.harness.Implementation.APACHE;
import static io.quorate.acceptance.harness.Implementation.QUORATE;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.quorate.acceptance.harness.Cli;
import io.quorate.acceptance.harness.Clients;
import io.quorate.acceptance.harness.Ensemble;
import io.quorate.acceptance.harness.Harness;
import io.quorate.acceptance.harness.Node;
import io.quorate.acceptance.harness.Patience;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.ZKUtil;
import org.apache.zookeeper.ZooDefs.Ids;
import org.apache.zookeeper.ZooDefs.Perms;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.data.ACL;
import org.apache.zookeeper.data.Id;
import org.apache.zookeeper.data.Stat;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Quorate leads, and all that is checked is read from an Apache follower. */
class UndeleteTest {
    private static final List<ACL> LOCKED =
            Collections.singletonList(new ACL(Perms.READ, new Id("digest", "ann:c2VjcmV0IGhhc2g=")));

    @RegisterExtension
    static final Harness harness = new Harness();

    static Ensemble ensemble;
    static Node leader;
    static Node apache;
    static ZooKeeper root;
    static Operator cli;
    static String token;

    @BeforeAll
    static void start() {
        ensemble = harness.ensemble(APACHE, QUORATE)
                .reconfigurable()
                .jvm("-Dzookeeper.extendedTypesEnabled=true", "-Dzookeeper.enforceQuota=true")
                .build();
        apache = ensemble.node(1);
        leader = ensemble.node(2);
        ensemble.startLedBy(leader);
        root = harness.own(Clients.superUser(apache.address()));
        cli = harness.own(new Operator(ensemble.connectString(), harness.folder()));
        token = "--token-file=" + ensemble.tokenFile();
    }

    @AfterEach
    void apacheAgreesWithEveryTransaction() throws Exception {
        root.sync("/");
        assertThat(apache.mntr()).containsEntry("zk_digest_mismatches_count", "0");
        assertThat(apache.log()).doesNotContain("Digests are not matching", "Severe unrecoverable");
    }

    private static void build(String top) throws Exception {
        byte[] large = new byte[1_000_000];
        new Random(1).nextBytes(large);
        Clients.create(root, top, "top");
        Trees.log(root, top + "/log");
        Trees.log(root, top + "/drained");
        for (String child : root.getChildren(top + "/drained", false)) {
            root.delete(top + "/drained/" + child, -1);
        }
        root.create(top + "/large", large, Ids.OPEN_ACL_UNSAFE, CreateMode.PERSISTENT);
        root.create(top + "/box", null, Ids.OPEN_ACL_UNSAFE, CreateMode.CONTAINER);
        Clients.create(root, top + "/box/één", "in the box");
        root.create(top + "/lease", null, Ids.OPEN_ACL_UNSAFE, CreateMode.PERSISTENT_WITH_TTL, new Stat(), 3_600_000);
        root.create(top + "/alive", null, Ids.OPEN_ACL_UNSAFE, CreateMode.EPHEMERAL);
    }

    private static void assertKinds(String top) {
        ensemble.awaitSameZxid();
        Patience.await("the kinds in Apache's files")
                .untilAsserted(() -> assertThat(
                                cli.run("inspect", "tree", apache.dataDir().toString(), top, "--json")
                                        .jsonLines())
                        .map(line -> line.get("path").asText() + " "
                                + line.get("kind").asText() + " "
                                + line.path("ttlMillis").asLong())
                        .contains(top + "/box container 0", top + "/lease ttl 3600000"));
    }

    /** By a session of its own, on the Quorate node, which records its address. */
    private static long deleteAll(String top) throws Exception {
        try (ZooKeeper deleter = Clients.superUser(leader.address())) {
            deleter.sync("/");
            ZKUtil.deleteRecursive(deleter, top, 3);
            return deleter.getSessionId();
        }
    }

    @Test
    void bringsBackASubtreeWithItsAclsCountersAndKindsAndSaysWhoDeletedIt() throws Exception {
        build("/app");
        root.create("/app/locked", new byte[] {7}, LOCKED, CreateMode.PERSISTENT);
        Trees.log(root, "/app/locked/inner");
        Clients.create(root, "/app/meant", "to go");
        root.delete("/app/meant", -1);
        Map<String, String> before = Trees.contents(root, "/app");
        long session = deleteAll("/app");

        JsonNode plan = cli.run(token, "undelete", "/app", "--dry-run", "--json")
                .assertExit(0)
                .json();
        assertThat(plan.at("/deletion/session").asText()).isEqualTo("0x" + Long.toHexString(session));
        assertThat(plan.at("/deletion/address").asText()).startsWith("127.");
        assertThat(plan.get("znodes").asInt()).isEqualTo(before.size());
        assertThat(plan.get("ephemerals").asInt()).isOne();
        assertThat(cli.run("undelete", "/app", "-y").assertExit(2).err()).contains("--token-file", "--from");
        assertThat(cli.run(token, "undelete", "/app").assertExit(2).err()).contains("was deleted by session", "--yes");
        assertThat(root.exists("/app", false)).isNull();

        assertThat(cli.ok(token, "undelete", "/app", "-y")).contains(before.size() + " znodes", "1 ephemeral did not");
        assertThat(Trees.contents(root, "/app")).isEqualTo(before);
        assertKinds("/app");
        assertThat(cli.ok(token, "undelete", "/app", "-y")).contains("Brought back 0 znodes");
        assertThat(Trees.contents(root, "/app")).isEqualTo(before);
        assertThat(Trees.next(root, "/app/log")).isEqualTo("log-0000000020");
        Path audit = leader.dataDir().resolve("zookeeper_audit.log");
        Patience.await("the audit line")
                .untilAsserted(() -> assertThat(Files.readString(audit))
                        .containsPattern("user=token:.*operation=graft\torder=\\{\"first\":\"/app\".*result=success")
                        .doesNotContain("c2VjcmV0"));
    }

    @Test
    void aParentIsNotCountedAmongWhatOverwriteWouldRestore() throws Exception {
        Clients.create(root, "/above", "then");
        Clients.create(root, "/above/sibling", "");
        Clients.create(root, "/above/top", "then");
        String point = "0x" + Long.toHexString(root.exists("/above/top", false).getCzxid());
        deleteAll("/above");
        Clients.create(root, "/above", "now");
        Clients.create(root, "/above/top", "now");
        assertThat(cli.ok(token, "undelete", "/above/top", "-y", "--at", point)).contains("of 1 is not as it was");
    }

    @Test
    void keepsWhatExistsUnlessAskedAndGoesToAnyPoint() throws Exception {
        Clients.create(root, "/outer", "parent");
        Trees.log(root, "/outer/sibling");
        root.create("/outer/conf", new byte[] {1}, LOCKED, CreateMode.PERSISTENT);
        Clients.create(root, "/outer/conf/mode", "first");
        Thread.sleep(5);
        Instant then = Instant.now();
        Thread.sleep(5);
        root.setData("/outer/conf/mode", new byte[] {'2'}, -1);
        Map<String, String> before = Trees.contents(root, "/outer/conf");
        deleteAll("/outer");

        assertThat(cli.run(token, "undelete", "/outer/conf", "-y").assertExit(0).err())
                .contains("1 missing parent");
        assertThat(root.getChildren("/outer", false)).isEqualTo(List.of("conf"));
        assertThat(Clients.read(root, "/outer")).isEqualTo("parent");

        root.setData("/outer/conf", new byte[] {'n'}, -1);
        root.setACL("/outer/conf", Ids.OPEN_ACL_UNSAFE, -1);
        assertThat(cli.ok(token, "undelete", "/outer/conf", "-y")).contains("of 1 is not as it was");
        assertThat(Clients.read(root, "/outer/conf")).isEqualTo("n");
        cli.ok(token, "undelete", "/outer/conf", "-y", "--overwrite");
        assertThat(Trees.contents(root, "/outer/conf")).isEqualTo(before);

        String chrooted = ensemble.connectString() + "/outer";
        cli.ok(token, "-s", chrooted, "undelete", "/conf/mode", "-y", "--overwrite", "--at", then.toString());
        root.sync("/");
        assertThat(Clients.read(root, "/outer/conf/mode")).isEqualTo("first");
    }

    @Test
    void saysWhyWhenThereIsNothingToBringBack() throws Exception {
        root.create("/lock", null, Ids.OPEN_ACL_UNSAFE, CreateMode.EPHEMERAL);
        root.delete("/lock", -1);
        assertThat(cli.run(token, "undelete", "/never", "-y").assertExit(1).err())
                .contains("no deletion in /never", "--from");
        assertThat(cli.run(token, "undelete", "/lock", "-y").assertExit(1).err())
                .contains("ephemeral");
        assertThat(cli.run(token, "undelete", "/never", "-y", "--at", "0x7f00000001")
                        .assertExit(1)
                        .err())
                .contains("has not reached");
        cli.run(token, "undelete", "/zookeeper/quota", "-y").assertExit(3);
    }

    @Test
    void readsApachesFilesAndWritesWithoutATokenButStopsAtNoAcl() throws Exception {
        build("/files");
        root.create("/files/locked", null, LOCKED, CreateMode.PERSISTENT);
        Clients.create(root, "/files/locked/inner", "x");
        Map<String, String> before = Trees.contents(root, "/files");
        ZKUtil.deleteRecursive(root, "/files", 1);
        String files = apache.dataDir().toString();

        assertThat(cli.run("undelete", "/files", "-y", "--from", files)
                        .assertExit(3)
                        .err())
                .contains("the ACL of /files/locked", "Nothing was changed");
        assertThat(root.exists("/files", false)).isNull();

        Path digest = Files.writeString(harness.folder().resolve("digest"), Clients.SUPER_USER);
        cli.ok("undelete", "/files", "-y", "--from", files, "--digest-file=" + digest);
        assertThat(Trees.contents(root, "/files")).isEqualTo(before);
        assertKinds("/files");
    }

    @Test
    void aBackupFromBeforeTheDeletionGivesItsLastState() throws Exception {
        Trees.log(root, "/backed");
        Map<String, String> before = Trees.contents(root, "/backed");
        String archive = harness.folder().resolve("backup.tar.gz").toString();
        cli.ok(token, "backup", archive, "--node", "2");
        deleteAll("/backed");

        for (int twice = 0; twice < 2; twice++) {
            cli.ok(token, "undelete", "/backed", "-y", "--from", archive);
            assertThat(Trees.contents(root, "/backed")).isEqualTo(before);
        }
    }

    @Test
    void aQuotaCountsWhatReturnsAndStillBinds() throws Exception {
        Trees.log(root, "/tenant");
        cli.ok("sync", "/");
        cli.ok("setquota", "-N", "6", "/tenant");
        deleteAll("/tenant");
        cli.ok(token, "undelete", "/tenant", "-y");

        root.sync("/");
        assertThat(Clients.read(root, "/zookeeper/quota/tenant/zookeeper_stats"))
                .contains("count=6");
        assertThat(cli.run(token, "cp", "/tenant/log-0000000019", "/tenant/more")
                        .assertExit(1)
                        .err())
                .contains("/tenant/more: a quota");
    }

    @Test
    void copiesKeepCountersAndKindsEitherWay() throws Exception {
        build("/source");
        Map<String, String> source = Trees.contents(root, "/source");
        cli.ok("sync", "/");
        String export = cli.ok(token, "export", "/source");

        assertThat(cli.run(token, "cp", "-r", "-y", "/source", "/copies/agent").err())
                .contains("through the leader's agent");
        cli.ok("-s", leader.address(), "cp", "-r", "-y", "/source", "/copies/session");
        cli.feed(export, token, "import", "-y", "-", "--to", "/copies/imported").assertExit(0);
        cli.feed(export, "import", "-y", "-", "--to", "/copies/plain").assertExit(0);
        for (String copy : List.of("agent", "session", "imported", "plain")) {
            assertThat(Trees.contents(root, "/copies/" + copy)).as(copy).isEqualTo(source);
        }
        List.of("agent", "session", "imported", "plain").forEach(copy -> assertKinds("/copies/" + copy));
    }

    @Test
    void kindsComeFromAQuorateNodeOrElseAnAgentOrElseAreSaidToBeUnknown() throws Exception {
        build("/kinds");
        ensemble.awaitSameZxid();
        String ttl = "\"kind\":\"ttl\",\"ttlMillis\":3600000";

        for (Cli.Result told : List.of(
                cli.run("-s", leader.address() + "/kinds", "export", "/"),
                cli.run("-s", apache.address() + "/kinds", token, "export", "/"))) {
            assertThat(told.assertExit(0).out()).contains(ttl).containsOnlyOnce("\"kind\":\"container\"");
            assertThat(told.err()).doesNotContain("persistent");
        }
        assertThat(cli.run("-s", apache.address(), "export", "/kinds/box")
                        .assertExit(0)
                        .err())
                .contains("2 znodes taken for persistent");
        Cli.Result copied = cli.run("-s", apache.address(), "cp", "-r", "-y", "/kinds/box", "/kinds/copy");
        assertThat(List.of(copied.err(), copied.out()))
                .allMatch(text -> text.contains("; 2 znodes taken for persistent"));
    }

    @Test
    void onlyTheAgentReachesAHighCounter() throws Exception {
        String export = "{\"path\":\"/busy\",\"data\":null,\"counter\":2000000000}\n";
        Cli.Result refused = cli.feed(export, "import", "-y", "-").assertExit(3);
        assertThat(refused.err()).contains("/busy", "2,000,000,000", "--no-counters");
        assertThat(root.exists("/busy", false)).isNull();

        cli.feed(export, token, "import", "-y", "-").assertExit(0);
        cli.feed(export, "import", "-y", "-", "--keep-existing").assertExit(0);
        assertThat(Trees.next(root, "/busy")).isEqualTo("log-2000000000");
        assertThat(cli.ok("sync", "/") + cli.ok("export", "/busy")).contains("\"counter\":2000000001");
    }
}
