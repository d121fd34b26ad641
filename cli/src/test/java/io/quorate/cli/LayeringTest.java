package io.quorate.cli;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.belongToAnyOf;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.lang.ArchRule;
import io.quorate.cli.context.Launch;
import java.util.Arrays;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The layering that docs/architecture.md describes. Where a rule is ours, its test also shows it a breach. */
class LayeringTest {
    private static final JavaClasses PRODUCT = new ClassFileImporter()
            .importUrl(Main.class.getProtectionDomain().getCodeSource().getLocation());

    private static final String FRAME = "cli cli.output cli.context";

    /** Within this module. Any package may use the agent and the server. */
    private static final Map<String, String> MAY_USE = Map.ofEntries(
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
        assertBreaks(usesOnly("cli.ops", "cli cli.output"), PRODUCT);
    }

    @Test
    void packagesFormNoCycle() {
        slices().matching("io.quorate.(**)").should().beFreeOfCycles().check(PRODUCT);
    }

    @Test
    void oneClassReadsProperties() {
        READS_NO_PROPERTY.check(PRODUCT.that(not(belongToAnyOf(Launch.class))));
        assertBreaks(READS_NO_PROPERTY, PRODUCT);
    }

    /** The inspectors show what Quorate would load, and the load generator has to outrun Apache's client. */
    @Test
    void apacheServesOnlyAsAClient() {
        NO_ZOOKEEPER.check(PRODUCT.that(resideInAnyPackage("..inspect", "..bench", "..doctor..")));
        assertBreaks(NO_ZOOKEEPER, PRODUCT);
    }

    private static ArchRule usesOnly(String name, String allowed) {
        String[] packages = Arrays.stream((name + " " + allowed).strip().split(" "))
                .map(each -> "io.quorate." + each)
                .toArray(String[]::new);
        return noClasses()
                .that()
                .resideInAPackage(packages[0])
                .should()
                .dependOnClassesThat(resideInAnyPackage("io.quorate.cli..").and(not(resideInAnyPackage(packages))));
    }

    private static void assertBreaks(ArchRule rule, JavaClasses offenders) {
        assertThat(rule.evaluate(offenders).hasViolation())
                .as(rule.getDescription())
                .isTrue();
    }
}
