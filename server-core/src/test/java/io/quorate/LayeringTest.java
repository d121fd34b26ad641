package io.quorate;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.lang.ArchRule;
import io.netty.buffer.Unpooled;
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
import org.junit.jupiter.api.Test;

/** The layering that docs/architecture.md describes. Where a rule is ours, its test also shows it a breach. */
class LayeringTest {
    private static final JavaClasses PRODUCT = new ClassFileImporter()
            .importUrl(Zxid.class.getProtectionDomain().getCodeSource().getLocation());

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
            Map.entry("server", "wire host tree membership replica client zab storage config security net"));

    private static final String[] DETERMINISTIC = {
        "..wire", "..txn", "..tree", "..primary", "..membership", "..zab", "..client", "..replica", "..host"
    };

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

    @Test
    void eachPackageUsesOnlyWhatItMay() {
        assertThat(PRODUCT)
                .extracting(JavaClass::getPackageName)
                .map(name -> name.substring("io.quorate.".length()))
                .hasSameElementsAs(MAY_USE.keySet());
        MAY_USE.forEach((name, allowed) -> usesOnly(name, allowed).check(PRODUCT));
        assertBreaks(usesOnly("tree", "wire"), PRODUCT);
    }

    @Test
    void packagesFormNoCycle() {
        slices().matching("io.quorate.(**)").should().beFreeOfCycles().check(PRODUCT);
    }

    @Test
    void deterministicPackagesSeeNoOutsideWorld() {
        NO_OUTSIDE_WORLD.check(PRODUCT.that(resideInAnyPackage(DETERMINISTIC)));

        List<String> breaches =
                NO_OUTSIDE_WORLD.evaluate(offender()).getFailureReport().getDetails();
        for (String planted : List.of(
                "Unpooled", "Socket", "Files", "Thread", "CompletableFuture", "Instant", "nanoTime", "getByName")) {
            assertThat(breaches).anyMatch(breach -> breach.contains(planted));
        }
    }

    @Test
    void propertiesArePassedIn() {
        READS_NO_PROPERTY.check(PRODUCT);
        assertBreaks(READS_NO_PROPERTY, offender());
    }

    @Test
    void zooKeeperIsOffTheClassPath() {
        assertThat(getClass().getResource("/org/apache/zookeeper/ZooKeeper.class"))
                .isNull();
    }

    private static ArchRule usesOnly(String name, String allowed) {
        String[] packages = Arrays.stream((name + " " + allowed).strip().split(" "))
                .map(each -> "io.quorate." + each)
                .toArray(String[]::new);
        return noClasses()
                .that()
                .resideInAPackage(packages[0])
                .should()
                .dependOnClassesThat(resideInAnyPackage("io.quorate..").and(not(resideInAnyPackage(packages))));
    }

    private static void assertBreaks(ArchRule rule, JavaClasses offenders) {
        assertThat(rule.evaluate(offenders).hasViolation())
                .as(rule.getDescription())
                .isTrue();
    }

    private static JavaClasses offender() {
        return new ClassFileImporter().importClasses(Offender.class);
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
                    InetAddress.getByName("localhost"),
                    System.getProperty("a"));
        }
    }
}
