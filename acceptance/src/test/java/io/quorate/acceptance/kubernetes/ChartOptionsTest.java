package io.quorate.acceptance.kubernetes;

import static io.quorate.acceptance.kubernetes.Site.SET;
import static org.assertj.core.api.Assertions.assertThat;

import io.quorate.acceptance.harness.Harness;
import io.quorate.acceptance.harness.Patience;
import io.quorate.acceptance.kubernetes.ControlPlane.Run;
import java.time.Duration;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.AfterTestExecutionCallback;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Releases that differ from the default from their install on. */
@Tag("kubernetes")
class ChartOptionsTest {
    @RegisterExtension
    static final Harness harness = new Harness();

    private static Kubelet kubelet;
    private Site site;

    @RegisterExtension
    final AfterTestExecutionCallback logs = test -> test.getExecutionException().ifPresent(failure -> site.showLogs());

    @BeforeAll
    static void start() throws Exception {
        kubelet = new Kubelet(harness);
        kubelet.plane.apply("default", """
                apiVersion: apiextensions.k8s.io/v1
                kind: CustomResourceDefinition
                metadata: {name: podmonitors.monitoring.coreos.com}
                spec:
                  group: monitoring.coreos.com
                  scope: Namespaced
                  names: {plural: podmonitors, kind: PodMonitor}
                  versions:
                    - name: v1
                      served: true
                      storage: true
                      schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
                """);
    }

    @Test
    void namesThatResolveLateOrToOldAddressesOnlyDelayAnInstallAndARoll() throws Exception {
        site = harness.own(new Site(kubelet, "late", SET, "restricted"));
        harness.own(() -> kubelet.names.lag(Names.USUAL_LAG));
        kubelet.names.lag(Duration.ofDays(1));
        Run install = site.install("--set observers=1");
        Patience.await("four nodes that are alive, and a hook that waits for them")
                .ignoreExceptions()
                .until(() -> site.pods().size() == 4
                        && site.pods().stream()
                                .allMatch(pod -> QuorumWatch.ask(pod, "ruok").equals("imok"))
                        && site.latest(SET + "-scale").log().contains("waiting"));
        assertThat(site.pods()).noneMatch(RunningPod::ready);
        assertThat(install.ended()).isFalse();

        kubelet.names.lag(Duration.ofSeconds(6));
        install.succeeds();
        site.writer();
        site.upgrade("--set image.tag=next").succeeds();

        assertThat(site.assertUnharmed(4))
                .extracting(QuorumWatch.Departure::mode)
                .containsExactly("observer", "follower", "follower", "leader");
        assertThat(site.watch.members()).containsExactly(1, 2, 3, 4);
        assertThat(kubelet.history("late")).allMatch(pod -> pod.restarts() == 0);
    }

    @Test
    void aClusterThatTakesOnlyTlsIsRolledScaledAndBackedUp() throws Exception {
        site = harness.own(new Site(kubelet, "tls", SET, "restricted"));
        site.install("--set voters=1,clientTls.enabled=true,backup.enabled=true,monitoring.enabled=true")
                .succeeds();
        site.pods().get(0).exec("quorate", "create", "/before", "kept");

        site.upgrade("--set voters=3,image.tag=next").succeeds();

        RunningPod joiner = site.latest(SET + "-2");
        assertThat(joiner.exec("quorate", "status")).contains("healthy", "survives 1");
        joiner.exec("quorate", "create", "/after", "kept");
        assertThat(joiner.exec("quorate", "ls", "/")).contains("before", "after");
        assertThat(site.pods())
                .hasSize(3)
                .allMatch(pod -> QuorumWatch.ask(pod, "ruok").isEmpty());
        Patience.await("both znodes in the backup")
                .ignoreExceptionsInstanceOf(AssertionError.class)
                .untilAsserted(() -> assertThat(
                                site.latest(SET + "-backup").exec("quorate", "inspect", "tree", "/backup/history", "/"))
                        .contains("before", "after"));

        assertThat(site.kubectl("get podmonitor " + SET + " -o jsonpath={.spec.podMetricsEndpoints[0].port}")
                        .succeeds())
                .isEqualTo("agent");
        assertThat(joiner.exec("wget", "-qO-", site.latest(SET + "-backup").address() + ":8080/metrics"))
                .contains("quorate_backup_lag_seconds");

        Run opening = site.upgrade("--set clientTls.enabled=false");
        assertThat(opening.status()).isOne();
        assertThat(opening.output()).contains("port 2181 cannot be opened or closed");
        assertThat(kubelet.faults()).isEmpty();
    }
}
