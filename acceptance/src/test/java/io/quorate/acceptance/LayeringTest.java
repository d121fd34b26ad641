package io.quorate.acceptance;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.core.domain.properties.HasName.Predicates.nameMatching;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.lang.ArchRule;
import com.tngtech.archunit.library.dependencies.SliceAssignment;
import com.tngtech.archunit.library.dependencies.SliceIdentifier;
import io.netty.buffer.Unpooled;
import io.quorate.agent.AgentMain;
import io.quorate.cli.Main;
import io.quorate.wire.Zxid;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The layering that docs/architecture.md describes. Where a rule is ours, its test also shows it a breach. */
class LayeringTest {
    private static final JavaClasses PRODUCT = new ClassFileImporter()
            .importUrls(Stream.of(Zxid.class, AgentMain.class, Main.class)
                    .map(type -> type.getProtectionDomain().getCodeSource().getLocation())
                    .toList());

    private static final String BASE = "invariant wire host txn tree membership replica";
    private static final String FRAME = "cli cli.output cli.context";

    /** What each package may use. One of the command line may also use the server's packages and the agent's API. */
    private static final Map<String, String> MAY_USE = """
            invariant:
            wire:
            membership:
            host: wire
            txn: wire
            tree: wire txn
            primary: wire txn tree
            replica: wire host txn tree primary membership

            client.connection: BASE
            client.lease: BASE client.connection
            client.limit: BASE client.connection
            client.session: BASE client.lease client.limit
            client.watch: BASE client.connection client.limit client.session
            client.request: BASE client.connection client.limit client.session client.watch
            client.throttle: BASE client.connection client.limit client.session client.request
            client: BASE client.*

            zab.comparison: BASE
            zab.message: BASE zab.comparison
            zab.state: BASE zab.comparison zab.message
            zab.takeover: BASE zab.message zab.state
            zab.role: BASE zab.comparison zab.message zab.state
            zab.election: BASE zab.message zab.state zab.takeover zab.role
            zab.master: BASE zab.comparison zab.message zab.state zab.role
            zab.leader: BASE primary zab.comparison zab.message zab.state zab.takeover zab.role zab.election zab.master
            zab.learner: BASE zab.comparison zab.message zab.state zab.takeover zab.role zab.election zab.master
            zab: BASE zab.*

            storage.disk: wire
            storage.log: BASE storage.disk
            storage.snapshot: BASE storage.disk
            storage.history: BASE storage.disk storage.log storage.snapshot
            storage.rebuild: BASE storage.disk storage.log storage.snapshot storage.history
            storage: BASE storage.*

            config: BASE primary client.limit storage storage.disk storage.history
            security: wire host membership config client.session
            net: wire host membership security
            server: BASE client client.* zab storage storage.* config security net

            agent.api: BASE storage.disk storage.history
            agent.api.recording: BASE
            agent.api.traffic: BASE
            agent.api.probe: BASE agent.api net zab.message
            agent.logging: agent.api agent.http config
            agent.audit: BASE agent.api agent.http agent.logging client client.* config server
            agent.http: host agent.api membership net security
            agent.monitor: BASE agent.api agent.http agent.logging client client.* storage.disk config security server
            agent.recorder: BASE agent.api agent.api.* agent.http agent.monitor client client.* storage config security server
            agent.traffic: BASE agent.api agent.api.traffic agent.http client client.* config server
            agent: BASE agent.* client client.* storage storage.* config security net server

            cli.output:
            cli.context: cli.output
            cli: cli.output cli.context
            cli.cluster: FRAME
            cli.bench: FRAME
            cli.completion: FRAME
            cli.local: FRAME cli.cluster
            cli.guards: cli.output cli.context cli.cluster
            cli.cert: FRAME cli.cluster
            cli.setup: FRAME cli.cluster cli.cert agent

            cli.znode: FRAME
            cli.limit: FRAME cli.cluster cli.znode
            cli.znode.subtree: FRAME cli.znode
            cli.znode.read: FRAME cli.znode cli.znode.subtree
            cli.znode.write: FRAME cli.znode cli.znode.subtree cli.znode.read
            cli.znode.copy: FRAME cli.cluster cli.znode cli.znode.subtree cli.znode.read

            cli.store.catalog:
            cli.store: cli.output cli.store.catalog
            cli.inspect.source: FRAME cli.store cli.store.catalog
            cli.inspect.print: FRAME cli.znode cli.inspect.source
            cli.inspect.diff: FRAME cli.znode cli.inspect.source
            cli.inspect.log: FRAME cli.znode cli.inspect.source cli.inspect.print
            cli.inspect.tree: FRAME cli.znode cli.inspect.source cli.inspect.print
            cli.inspect: FRAME cli.cluster cli.inspect.*
            cli.backup: FRAME cli.cluster cli.znode cli.znode.subtree cli.inspect cli.inspect.* cli.store cli.backup.follow cli.store.catalog
            cli.undelete: FRAME cli.cluster cli.znode cli.znode.copy cli.inspect.source cli.backup cli.store
            cli.backup.follow: cli cli.output cli.store cli.store.catalog

            cli.operation: cli.output cli.cluster
            cli.runner: FRAME cli.cluster cli.guards cli.operation cli.doctor.evidence
            cli.ops: FRAME cli.cluster cli.guards cli.operation cli.runner cli.backup cli.setup cli.znode.copy agent
            cli.member: FRAME cli.cluster cli.operation cli.runner cli.ops
            cli.kube: FRAME cli.cluster cli.operation cli.runner cli.member
            cli.playbook: FRAME cli.cluster cli.znode cli.operation cli.runner
            cli.shell: FRAME cli.cluster cli.znode cli.completion cli.playbook

            cli.doctor.evidence: cli.output
            cli.doctor.rules: cli.output cli.doctor.evidence
            cli.doctor.logs: cli.output cli.cluster cli.doctor.evidence
            cli.doctor.live: FRAME cli.cluster cli.guards cli.operation cli.runner cli.doctor.evidence
            cli.doctor.report: cli.output cli.doctor.evidence cli.doctor.rules
            cli.doctor: FRAME cli.cluster cli.doctor.*
            cli.doctor.diag: FRAME cli.cluster cli.doctor cli.doctor.* cli.traffic
            cli.doctor.top: FRAME cli.cluster cli.doctor.* cli.traffic
            cli.traffic: FRAME cli.cluster cli.znode cli.inspect.print cli.doctor.evidence cli.doctor.report
            """.replace("BASE", BASE)
            .replace("FRAME", FRAME)
            .lines()
            .filter(line -> !line.isBlank())
            .map(line -> line.split(":", -1))
            .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1]));

    private static final String[] DETERMINISTIC =
            packages(BASE + " primary zab.* client.* cli.operation cli.store.catalog");

    /** In these, not even two classes depend on each other. */
    private static final String[] UNTANGLED =
            packages("zab.* client.* storage.* agent.api.* cli.operation cli.runner cli.znode.* cli.inspect.*");

    /** Addresses and in-memory readers are only values. */
    private static final ArchRule NO_OUTSIDE_WORLD = noClasses()
            .should()
            .dependOnClassesThat(
                    describe(
                            "are Netty, sockets, files, threads or clocks",
                            type -> type.getName()
                                    .matches(
                                            "io.netty.*|javax?.net.(?!Inet(Socket)?Address$).*|java.nio.(file|channels).*|java.io.(RandomAccess)?File.*"
                                                    + "|java.util.concurrent.*|java.lang.Thread.*|java.util.(Timer|Date)|java.time.(?!Duration$).*|java.security.SecureRandom")))
            .orShould()
            .callMethodWhere(
                    describe(
                            "the time, a name server or chance is asked",
                            call -> call.getTarget()
                                    .getFullName()
                                    .matches(
                                            "java.lang.System.(nanoTime|currentTimeMillis).*|java.net.Inet.*(ByName|HostName|LocalHost).*|java.lang.Math.random.*|java.util.UUID.randomUUID.*")));

    private static final ArchRule READS_NO_PROPERTY = noClasses()
            .should()
            .callMethodWhere(
                    describe(
                            "a system property is read",
                            call -> call.getTarget()
                                    .getFullName()
                                    .matches(
                                            "java.lang.(System.getPropert|Integer.getInteger|Long.getLong|Boolean.getBoolean).*")));

    private static final ArchRule NO_ZOOKEEPER = noClasses()
            .should()
            .dependOnClassesThat()
            .resideInAnyPackage("org.apache.zookeeper..", "org.apache.jute..");

    @Test
    void eachPackageUsesOnlyWhatItMay() {
        assertThat(PRODUCT)
                .extracting(JavaClass::getPackageName)
                .map(name -> name.substring("io.quorate.".length()))
                .hasSameElementsAs(MAY_USE.keySet());
        assertThat(MAY_USE.keySet())
                .allSatisfy(name -> usesOnly(name, MAY_USE.get(name)).check(PRODUCT));
        assertBreaks(usesOnly("tree", "wire"));
        assertBreaks(usesOnly("cli.ops", "cli cli.output"));
        assertBreaks(usesOnly("cli.setup", FRAME + " cli.cluster"));
    }

    @Test
    void packagesFormNoCycle() {
        slices().matching("io.quorate.(**)").should().beFreeOfCycles().check(PRODUCT);
    }

    @Test
    void classesOfTheCoreFormNoCycle() {
        ArchRule noCycle = slices().assignedFrom(new ByOuterClass()).should().beFreeOfCycles();
        noCycle.check(PRODUCT.that(resideInAnyPackage(UNTANGLED)));
        assertThat(noCycle.evaluate(PRODUCT.that(resideInAnyPackage("io.quorate.net")))
                        .hasViolation())
                .isTrue();
    }

    @Test
    void deterministicPackagesSeeNoOutsideWorld() {
        NO_OUTSIDE_WORLD.check(PRODUCT.that(resideInAnyPackage(DETERMINISTIC)));

        List<String> breaches = NO_OUTSIDE_WORLD
                .evaluate(new ClassFileImporter().importClasses(Offender.class))
                .getFailureReport()
                .getDetails();
        for (String planted : List.of(
                "Unpooled", "Socket", "Files", "Thread", "CompletableFuture", "Instant", "nanoTime", "getByName")) {
            assertThat(breaches).anyMatch(breach -> breach.contains(planted));
        }
    }

    /** {@code Listings} only prints them, and {@code Jaas} checks one that the JDK reads for itself. */
    @Test
    void onlyTheEntryPointsReadProperties() {
        READS_NO_PROPERTY.check(
                PRODUCT.that(
                        not(
                                nameMatching(
                                        "io.quorate.(agent.AgentMain|agent.monitor.Listings|config.NodeEnvironment|security.Jaas|cli.context.Launch)"))));
        assertBreaks(READS_NO_PROPERTY);
    }

    /** The inspectors show what Quorate would load, and the load generator has to outrun Apache's client. */
    @Test
    void apacheServesOnlyAsTheCommandLinesClient() {
        NO_ZOOKEEPER.check(PRODUCT.that(not(resideInAnyPackage("io.quorate.cli.."))));
        NO_ZOOKEEPER.check(PRODUCT.that(resideInAnyPackage("..inspect", "..bench", "..doctor..")));
        assertBreaks(NO_ZOOKEEPER);
    }

    private static ArchRule usesOnly(String name, String allowed) {
        String[] packages = packages(name + " " + allowed);
        DescribedPredicate<JavaClass> restricted = name.matches("cli(\\..*)?")
                ? resideInAnyPackage(packages("cli.* agent.*")).and(not(resideInAnyPackage(packages("agent.api.*"))))
                : resideInAnyPackage("io.quorate..");
        return noClasses()
                .that()
                .resideInAPackage(packages[0])
                .should()
                .dependOnClassesThat(restricted.and(not(resideInAnyPackage(packages))));
    }

    private static String[] packages(String names) {
        return Arrays.stream(names.strip().split(" +"))
                .map(name -> "io.quorate." + name.replace(".*", ".."))
                .toArray(String[]::new);
    }

    private static void assertBreaks(ArchRule rule) {
        assertThat(rule.evaluate(PRODUCT).hasViolation())
                .as(rule.getDescription())
                .isTrue();
    }

    private static final class ByOuterClass implements SliceAssignment {
        @Override
        public SliceIdentifier getIdentifierOf(JavaClass type) {
            return SliceIdentifier.of(type.getName().replaceAll("\\$.*", ""));
        }

        @Override
        public String getDescription() {
            return "outer classes";
        }
    }

    /** Read, never run. */
    interface Offender {
        default List<Object> misbehave() throws Exception {
            return List.of(
                    Unpooled.buffer(),
                    new Socket(),
                    Files.size(Path.of("a")),
                    Thread.currentThread(),
                    CompletableFuture.completedFuture(0),
                    Instant.now(),
                    System.nanoTime(),
                    InetAddress.getByName("localhost"));
        }
    }
}
