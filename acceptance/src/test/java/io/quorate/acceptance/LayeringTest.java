package io.quorate.acceptance;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.core.domain.properties.HasName.Predicates.nameMatching;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.lang.ArchRule;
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
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The layering that docs/architecture.md describes. Where a rule is ours, its test also shows it a breach. */
class LayeringTest {
    private static final JavaClasses PRODUCT = new ClassFileImporter()
            .importUrls(Stream.of(Zxid.class, AgentMain.class, Main.class)
                    .map(type -> type.getProtectionDomain().getCodeSource().getLocation())
                    .toList());

    private static final String FRAME = "cli cli.output cli.context";

    /** A package of the command line may also use any of the agent's and the server's. */
    private static final Map<String, String> MAY_USE = Map.ofEntries(
            Map.entry("wire", ""),
            Map.entry("host", "wire"),
            Map.entry("membership", ""),
            Map.entry("txn", "wire"),
            Map.entry("tree", "wire txn"),
            Map.entry("primary", "wire txn tree"),
            Map.entry("replica", "wire txn tree membership"),
            Map.entry("client", "wire host txn tree replica"),
            Map.entry("zab", "wire host txn tree primary membership replica"),
            Map.entry("storage", "wire host txn tree membership replica"),
            Map.entry("config", "tree primary membership client zab storage"),
            Map.entry("security", "wire host client config"),
            Map.entry("net", "wire host membership security"),
            Map.entry("server", "wire host tree membership replica client zab storage config security net"),
            Map.entry("agent.api", "wire replica"),
            Map.entry("agent.http", "agent.api membership net"),
            Map.entry(
                    "agent.monitor",
                    "agent.api agent.http wire tree membership replica client zab storage config server"),
            Map.entry(
                    "agent.probe",
                    "agent.api agent.http agent.monitor wire host membership replica zab net config security server"),
            Map.entry(
                    "agent.recorder",
                    "agent.api agent.http agent.monitor wire tree membership replica client zab storage config security server"),
            Map.entry(
                    "agent",
                    "agent.api agent.http agent.monitor agent.probe agent.recorder wire txn tree membership replica zab storage config security server"),
            Map.entry("cli.output", ""),
            Map.entry("cli.context", "cli.output"),
            Map.entry("cli", "cli.output cli.context"),
            Map.entry("cli.cluster", FRAME),
            Map.entry("cli.znode", FRAME),
            Map.entry("cli.bench", FRAME),
            Map.entry("cli.completion", FRAME),
            Map.entry("cli.setup", FRAME + " cli.cluster"),
            Map.entry("cli.plan", FRAME + " cli.cluster cli.doctor.evidence"),
            Map.entry("cli.ops", FRAME + " cli.cluster cli.plan"),
            Map.entry("cli.local", FRAME + " cli.cluster"),
            Map.entry("cli.member", FRAME + " cli.cluster cli.plan cli.ops"),
            Map.entry("cli.inspect", FRAME + " cli.cluster cli.znode"),
            Map.entry("cli.backup", FRAME + " cli.cluster cli.znode cli.inspect"),
            Map.entry("cli.playbook", FRAME + " cli.cluster cli.znode cli.plan cli.ops"),
            Map.entry("cli.shell", FRAME + " cli.cluster cli.znode cli.completion cli.playbook"),
            Map.entry("cli.doctor.evidence", "cli.output"),
            Map.entry("cli.doctor.rules", "cli.output cli.doctor.evidence"),
            Map.entry("cli.doctor.logs", "cli.output cli.cluster cli.doctor.evidence"),
            Map.entry("cli.doctor.live", FRAME + " cli.cluster cli.plan cli.doctor.evidence"),
            Map.entry("cli.doctor.report", "cli.output cli.doctor.evidence cli.doctor.rules"),
            Map.entry(
                    "cli.doctor",
                    FRAME
                            + " cli.cluster cli.doctor.evidence cli.doctor.live cli.doctor.report cli.doctor.logs cli.doctor.rules"),
            Map.entry(
                    "cli.doctor.diag",
                    FRAME
                            + " cli.cluster cli.doctor.evidence cli.doctor.live cli.doctor.report cli.doctor.logs cli.doctor"),
            Map.entry(
                    "cli.doctor.top",
                    FRAME + " cli.cluster cli.doctor.evidence cli.doctor.live cli.doctor.report cli.doctor.diag"));

    private static final String[] DETERMINISTIC = packages("wire txn tree primary membership zab client replica host");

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
        MAY_USE.forEach((name, allowed) -> usesOnly(name, allowed).check(PRODUCT));
        assertBreaks(usesOnly("tree", "wire"));
        assertBreaks(usesOnly("cli.ops", "cli cli.output"));
    }

    @Test
    void packagesFormNoCycle() {
        slices().matching("io.quorate.(**)").should().beFreeOfCycles().check(PRODUCT);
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

    /** {@code Listings} only prints them, for the word {@code envi}. */
    @Test
    void onlyTheEntryPointsReadProperties() {
        READS_NO_PROPERTY.check(PRODUCT.that(
                not(nameMatching("io.quorate.(agent.AgentMain|agent.monitor.Listings|cli.context.Launch)"))));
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
        String restricted = name.startsWith("cli") ? "io.quorate.cli.." : "io.quorate..";
        return noClasses()
                .that()
                .resideInAPackage(packages[0])
                .should()
                .dependOnClassesThat(resideInAnyPackage(restricted).and(not(resideInAnyPackage(packages))));
    }

    private static String[] packages(String names) {
        return Arrays.stream(names.strip().split(" "))
                .map(name -> "io.quorate." + name)
                .toArray(String[]::new);
    }

    private static void assertBreaks(ArchRule rule) {
        assertThat(rule.evaluate(PRODUCT).hasViolation())
                .as(rule.getDescription())
                .isTrue();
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
