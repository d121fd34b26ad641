package io.quorate.agent;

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
import java.util.Arrays;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The layering that docs/architecture.md describes. Where a rule is ours, its test also shows it a breach. */
class LayeringTest {
    private static final JavaClasses PRODUCT = new ClassFileImporter()
            .importUrl(AgentMain.class.getProtectionDomain().getCodeSource().getLocation());

    private static final Map<String, String> MAY_USE = Map.ofEntries(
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
                    "agent.api agent.http agent.monitor agent.probe agent.recorder wire txn tree membership replica zab storage config security server"));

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
        assertBreaks(usesOnly("agent.http", "agent.api"), PRODUCT);
    }

    @Test
    void packagesFormNoCycle() {
        slices().matching("io.quorate.(**)").should().beFreeOfCycles().check(PRODUCT);
    }

    /** {@code Listings} only prints them, for the word {@code envi}. */
    @Test
    void onlyTheEntryPointReadsProperties() {
        READS_NO_PROPERTY.check(
                PRODUCT.that(describe("others", type -> !type.getName().matches(".*\\.(AgentMain|Listings)"))));
        assertBreaks(READS_NO_PROPERTY, PRODUCT);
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
}
