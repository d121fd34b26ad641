package io.quorate.acceptance.shell;

import static io.quorate.acceptance.harness.Implementation.APACHE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.quorate.acceptance.harness.Cli;
import io.quorate.acceptance.harness.Clients;
import io.quorate.acceptance.harness.Ensemble;
import io.quorate.acceptance.harness.Harness;
import io.quorate.acceptance.harness.Implementation;
import io.quorate.acceptance.harness.Patience;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.Op;
import org.apache.zookeeper.ZooDefs.Ids;
import org.apache.zookeeper.ZooKeeper;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class ZnodeCommandsTest {
    @RegisterExtension
    static final Harness harness = new Harness();

    static Ensemble server;
    static ZooKeeper client;
    static Operator cli;

    @BeforeAll
    static void start() {
        server = harness.ensemble(APACHE)
                .jvm("-Dzookeeper.enforceQuota=true", "-Dzookeeper.extendedTypesEnabled=true")
                .start();
        client = server.client();
        cli = operator();
    }

    static Operator operator() {
        return harness.own(new Operator(server.connectString(), harness.folder()));
    }

    @Test
    void createsReadsChangesAndDeletes() throws Exception {
        assertThat(cli.run("create", "/basic/a", "x").assertExit(1).err()).contains("/basic does not exist", "-p");
        cli.ok("create", "-p", "/basic/a", "één");
        assertThat(cli.ok("get", "/basic/a")).isEqualTo("één\n");
        cli.run("set", "-v", "5", "/basic/a", "no").assertExit(1);
        cli.feed("two\n", "set", "-v", "0", "/basic/a", "--file", "-").assertExit(0);
        assertThat(Clients.read(client, "/basic/a")).isEqualTo("two\n");
        JsonNode value = cli.run("--json", "get", "/basic/a").json();
        assertThat(value.get("data").asText()).isEqualTo("dHdvCg==");
        assertThat(value.at("/stat/mzxid").asText())
                .isEqualTo(
                        "0x" + Long.toHexString(client.exists("/basic/a", false).getMzxid()));
        assertThat(cli.run("delete", "/basic").assertExit(1).err()).contains("has children", "--recursive");
        cli.ok("delete", "/basic/a");
        assertThat(cli.run("stat", "/basic/a").assertExit(1).err()).contains("no such znode");
    }

    @Test
    void dryRunsAndUnconfirmedPlansChangeNothing() throws Exception {
        cli.ok("create", "-p", "/dry/a", "x");
        Path file = harness.folder().resolve("dry.jsonl");
        cli.ok("export", "/dry", "-o", file.toString());
        long zxid = server.node(1).zxid();
        for (String line : List.of(
                "create -p /dry/b/c",
                "set /dry/a y",
                "delete /dry/a",
                "delete -r /dry",
                "cp /dry/a /dry/b",
                "cp -r /dry /wet",
                "acl set /dry world:anyone:r",
                "acl set -R /dry world:anyone:r",
                "quota set /dry -n 5",
                "import " + file + " --to /wet")) {
            assertThat(cli.ok(("--dry-run " + line).split(" "))).containsAnyOf("Would", "Plan");
        }
        assertThat(cli.run("deleteall", "/dry").assertExit(2).err()).contains("2 znodes", "--yes");
        cli.run("export", "/dry", "-o", file.toString()).assertExit(2);
        cli.run("delete", "-r", "--yes", "/").assertExit(3);
        cli.run("delete", "-r", "--yes", "/zookeeper").assertExit(3);
        cli.run("delete", "-r", "--yes", "").assertExit(2);
        assertThat(server.node(1).zxid()).isEqualTo(zxid);
    }

    @Test
    void acceptsZkCliSpellings() {
        cli.ok("create", "/zk", "data", "world:anyone:cdrwa");
        assertThat(cli.ok("create", "-s", "-e", "/zk/n-", "x")).isEqualTo("Created /zk/n-0000000000\n");
        assertThat(cli.ok("create", "-s", "/zk/")).isEqualTo("Created /zk/0000000001\n");
        cli.ok("create", "-t", "600000", "/zk/ttl");
        cli.ok("create", "-c", "/zk/box");
        assertThat(cli.ok("get", "-s", "/zk")).startsWith("data\ncZxid = 0x");
        assertThat(cli.ok("ls", "-s", server.connectString(), "/zk")).doesNotContain("cZxid");
        assertThat(cli.ok("set", "/zk", "ZGF0YQ==", "-b", "-s")).contains("dataVersion = 1");
        assertThat(cli.ok("getAllChildrenNumber", "/zk")).isEqualTo("4\n");
        assertThat(cli.ok("getEphemerals", "/zk")).isEqualTo("/zk/n-0000000000\n");
        cli.ok("setAcl", "/zk/ttl", "ip:127.0.0.0/8:ra,world:anyone:r");
        assertThat(cli.ok("getAcl", "/zk/ttl")).isEqualTo("ip:127.0.0.0/8:ra\nworld:anyone:r\n");
        assertThat(cli.ok("whoami")).contains("ip:127.0.0.1");
        assertThat(cli.ok("sync", "/zk")).contains("OK");
        assertThat(cli.ok("deleteall", "/zk", "-b", "10", "--yes")).isEqualTo("Deleted 5 znodes\n");
    }

    @Test
    void namesAndDataCannotDriveTheTerminal() throws Exception {
        Clients.create(client, "/shown", "a\033[2Jb\tc\rd\n");
        Clients.create(client, "/shown/x\u202Ey", "\033]0;title\007");
        byte[] binary = {0, (byte) 0xff, 0x1b, 'A'};
        client.create("/shown/bin", binary, Ids.OPEN_ACL_UNSAFE, CreateMode.PERSISTENT);
        for (String line :
                List.of("get /shown", "ls /shown", "tree /shown", "du /shown", "grep . /shown", "export /shown")) {
            assertThat(cli.ok(line.split(" "))).as(line).doesNotContain("\033", "\r", "\007", "\u202E");
        }
        assertThat(cli.run("get", "/shown/bin").err()).contains("--raw");
        assertThat(cli.ok("get", "/shown/bin")).contains("00 ff 1b 41", "|...A|");
        cli.ok("get", "--raw", "/shown/bin");
        assertThat(cli.lastBytes()).isEqualTo(binary);
    }

    @Test
    void walksARandomTreeInOrderAndCopiesItExactly() throws Exception {
        List<String> paths = grow(client, "/walk", 3000);
        assertThat(cli.ok("find", "/walk").lines()).containsExactlyElementsOf(paths);
        assertThat(cli.ok("tree", "/walk").lines()).hasSameSizeAs(paths);
        JsonNode usage = cli.run("du", "/walk", "--json").json();
        assertThat(usage.get("znodes").asInt()).isEqualTo(paths.size());
        assertThat(usage.get("bytes").asInt())
                .isEqualTo(paths.stream().mapToInt(String::length).sum());
        assertThat(cli.ok("grep", "-l", "n77$", "/walk"))
                .isEqualTo(cli.ok("find", "/walk", "--name", "n77"))
                .isNotEmpty();

        String export = cli.ok("export", "/walk");
        cli.ok("cp", "-r", "-y", "/walk", "/copies/walk");
        assertThat(cli.ok("delete", "-r", "-y", "/walk")).isEqualTo("Deleted 3,000 znodes\n");
        assertThat(client.exists("/walk", false)).isNull();
        cli.feed(export, "import", "-y", "-").assertExit(0);
        assertThat(contents("/walk")).isEqualTo(contents("/copies/walk")).hasSize(3000);
        assertThat(Clients.read(client, paths.get(2999))).isEqualTo(paths.get(2999));
    }

    @Test
    void copiesOnApacheGoOnCountingWhereTheOriginalWould() throws Exception {
        Trees.log(client, "/counted");
        client.delete("/counted/log-0000000019", -1);
        cli.ok("sync", "/");
        String export = cli.ok("export", "/counted");
        String inspected = cli.ok("inspect", "tree", server.node(1).dataDir().toString(), "/counted", "--json");
        String ofTheFirstRelease = export.replaceAll(",\"counter\":[0-9]+", "");

        cli.ok("cp", "-r", "-y", "/counted", "/counted-1");
        cli.feed(export, "import", "-y", "-", "--to", "/counted-2").assertExit(0);
        cli.feed(export, "import", "-y", "-", "--to", "/counted-2", "--keep-existing")
                .assertExit(0);
        cli.feed(inspected, "import", "-y", "-", "--to", "/counted-3").assertExit(0);
        cli.feed(ofTheFirstRelease, "import", "-y", "-", "--to", "/counted-4").assertExit(0);
        cli.feed(export, "import", "-y", "-", "--to", "/counted-5", "--no-counters")
                .assertExit(0);

        for (String copy : List.of("/counted-1", "/counted-2", "/counted-3")) {
            assertThat(Trees.contents(client, copy)).isEqualTo(Trees.contents(client, "/counted"));
            assertThat(Trees.next(client, copy)).isEqualTo("log-0000000020");
        }
        assertThat(Trees.next(client, "/counted-4")).isEqualTo("log-0000000019");
        assertThat(Trees.next(client, "/counted-5")).isEqualTo("log-0000000004");
    }

    @Test
    void importMergesOnlyWhenToldAndChecksTheWholeFileFirst() throws Exception {
        cli.ok("create", "-p", "/merge/a", "old");
        cli.ok("create", "-e", "/merge/e");
        Cli.Result exported = cli.run("export", "/merge");
        assertThat(exported.err()).contains("skipped 1 ephemeral");
        String export = exported.out();
        cli.ok("set", "/merge/a", "new");
        cli.feed(export, "import", "-y", "-").assertExit(3);
        cli.feed(export, "import", "-y", "-", "--keep-existing").assertExit(0);
        assertThat(Clients.read(client, "/merge/a")).isEqualTo("new");
        cli.feed("\uFEFF" + export.replace("\n", " \r\n\r\n"), "import", "-y", "-", "--overwrite")
                .assertExit(0);
        assertThat(Clients.read(client, "/merge/a")).isEqualTo("old");

        String stray = export + "{\"path\":\"/elsewhere\",\"data\":null}\n";
        for (String bad : List.of(export.substring(0, export.length() - 9), stray, export + "[]", export + "{}")) {
            assertThat(cli.feed(bad, "import", "-y", "-", "--to", "/never")
                            .assertExit(2)
                            .err())
                    .containsPattern("-:[23]: ");
        }
        assertThat(client.exists("/never", false)).isNull();
    }

    @Test
    void saysWhatAnAclHidesAndKeepsAclsInCopies() throws Exception {
        Path digest = Files.writeString(harness.folder().resolve("digest"), "ann:pw");
        String asAnn = "--digest-file=" + digest;
        cli.ok("create", "-p", "/guarded/open");
        cli.ok(asAnn, "create", "-p", "/guarded/closed/inner", "hidden", "auth::cdrwa");
        Cli.Result found = cli.run("find", "/guarded").assertExit(1);
        assertThat(found.out()).contains("/guarded/open").doesNotContain("inner");
        assertThat(found.err()).contains("/guarded/closed");
        cli.run("export", "/guarded").assertExit(1);

        cli.ok(asAnn, "cp", "-r", "-y", "/guarded", "/guarded-copy");
        cli.run("get", "/guarded-copy/closed/inner").assertExit(1);
        cli.ok(asAnn, "acl", "set", "-R", "-y", "/guarded-copy", "world:anyone:r");
        assertThat(cli.ok("get", "/guarded-copy/closed/inner")).isEqualTo("hidden\n");

        assertThat(cli.run("delete", "-r", "-y", "/guarded").assertExit(1).out())
                .contains("incomplete");
        assertThat(client.getChildren("/guarded", false)).containsExactly("closed");
    }

    @Test
    void onlyTheServersOwnZookeeperIsLeftOutOfTheWholeTree() {
        cli.ok("create", "-p", "/jail/zookeeper/ours");
        assertThat(cli.ok("export", "/", "-s", server.connectString() + "/jail"))
                .contains("/zookeeper/ours");
        assertThat(cli.run("export", "/").out())
                .contains("/jail/zookeeper/ours")
                .doesNotContain("\"/zookeeper");
        cli.run("cp", "/jail", "/zookeeper/jail").assertExit(3);
    }

    @Test
    void aCopyNeverFeedsOnItself() {
        cli.ok("create", "-p", "/self/a/b");
        cli.run("cp", "-r", "-y", "/self", "/self/a/again").assertExit(2);
        String otherName = server.connectString() + "/self";
        assertThat(cli.run("cp", "-r", "-y", "/self", "/a/again", "--to-server", otherName)
                        .assertExit(1)
                        .err())
                .contains("the copy itself");
    }

    @Test
    void theServerEnforcesOurQuotas() {
        cli.ok("create", "-p", "/tenant/a", "12345");
        cli.ok("setquota", "-N", "2", "/tenant");
        cli.ok("quota", "set", "/tenant", "--bytes", "3");
        assertThat(cli.run("create", "/tenant/b").assertExit(1).err()).contains("quota");
        assertThat(cli.ok("listquota", "/tenant")).contains("2, hard limit 2", "5 B, soft limit 3 B (over)");
        cli.run("quota", "set", "/tenant/a", "-n", "1").assertExit(3);
        cli.ok("delquota", "-N", "/tenant");
        cli.ok("create", "/tenant/b");
        cli.ok("quota", "delete", "/tenant");
        assertThat(cli.ok("ls", "/zookeeper/quota")).isEmpty();
    }

    @Test
    void watchStreamsChanges() throws Exception {
        Operator watcher = operator();
        CompletableFuture<Cli.Result> watched =
                CompletableFuture.supplyAsync(() -> watcher.run("watch", "-r", "/seen", "--count", "3", "--json"));
        Patience.await("the watch")
                .until(() -> !server.node(1).mntr().get("zk_watch_count").equals("0"));
        Clients.create(client, "/seen", "");
        client.setData("/seen", null, -1);
        Clients.create(client, "/seen/child", "");
        assertThat(watched.get().assertExit(0).jsonLines())
                .map(event ->
                        event.get("type").asText() + " " + event.get("path").asText())
                .containsExactly("created /seen", "changed /seen", "created /seen/child");
    }

    @Test
    void badInputIsExplained() {
        for (String line : List.of(
                "get /a\u0001b",
                "set /a",
                "set /a x --file y",
                "set /a ! -b",
                "create /a x world:anyone:z",
                "create /a x nonsense",
                "create -e -c /a",
                "create -t 0 /a",
                "grep (",
                "find --owner 12",
                "tree --depth -1",
                "quota set /a",
                "reconfig -add x")) {
            assertThat(cli.run(line.split(" ")).assertExit(2).err()).as(line).doesNotContain("Exception");
        }
    }

    @Test
    @Tag("faults")
    void aWalkSurvivesARestartOfItsServer() throws Exception {
        Ensemble own = harness.ensemble(APACHE).start();
        List<String> paths = grow(own.client(), "/long", 60_000);
        Cli.Running find = own.cli().start("find", "/long").awaitOutput("/long/");
        own.node(1).kill().start();
        assertThat(find.await().assertExit(0).out().lines()).containsExactlyElementsOf(paths);
    }

    @Test
    @Tag("ecosystem")
    void worksOnApache35() throws Exception {
        Ensemble old = harness.ensemble(Implementation.apache("3.5.10")).start();
        grow(old.client(), "/old", 500);
        Operator operator = harness.own(new Operator(old.connectString(), harness.folder()));
        assertThat(operator.ok("cp", "-r", "-y", "/old", "/new")).contains("500 znodes");
        assertThat(operator.ok("delete", "-r", "-y", "/new")).contains("500 znodes");
    }

    private static List<String> contents(String root) {
        return cli.run("export", root).jsonLines().stream()
                .map(line -> line.get("path").asText().substring(root.length()) + line.get("data") + line.get("acl"))
                .toList();
    }

    /** Makes a tree with one very wide znode and many deep ones, and returns its paths depth first. */
    private static List<String> grow(ZooKeeper zk, String root, int size) throws Exception {
        Random random = new Random(7);
        List<String> paths = new ArrayList<>(List.of(root));
        while (paths.size() < size) {
            int parent = random.nextInt(3) == 0 ? 0 : random.nextInt(paths.size());
            paths.add(paths.get(parent) + "/n" + paths.size());
        }
        for (int from = 0; from < size; from += 500) {
            zk.multi(paths.subList(from, from + 500).stream()
                    .map(path -> Op.create(path, path.getBytes(UTF_8), Ids.OPEN_ACL_UNSAFE, CreateMode.PERSISTENT))
                    .toList());
        }
        // The slash sorts before every character of these names.
        paths.sort(null);
        return paths;
    }
}
