package io.quorate.acceptance.kubernetes;

import static io.quorate.acceptance.kubernetes.Site.SET;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import io.quorate.acceptance.harness.Harness;
import io.quorate.acceptance.harness.Patience;
import io.quorate.acceptance.kubernetes.ControlPlane.Run;
import io.quorate.acceptance.kubernetes.QuorumWatch.Departure;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.extension.AfterTestExecutionCallback;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The life of one release under writes. Each test leaves three healthy voters, and can also run alone. */
@Tag("kubernetes")
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class HelmChartTest {
    private static final String BROKEN = "--set config.tickTime=soon --set hooks.timeout=30s --set hooks.wait=1s";

    @RegisterExtension
    static final Harness harness = new Harness();

    private static Kubelet kubelet;
    private static Site site;

    @RegisterExtension
    final AfterTestExecutionCallback logs = test -> test.getExecutionException().ifPresent(failure -> site.showLogs());

    @BeforeAll
    static void install() throws Exception {
        kubelet = new Kubelet(harness);
        site = harness.own(new Site(kubelet, "life", SET, "restricted"));
        Run install = site.install("--set terminationGracePeriodSeconds=15");
        if (install.status() != 0) {
            site.showLogs();
        }
        install.succeeds();
        site.writer();
    }

    @Test
    @Order(1)
    void installsThreeVotersApartAndGivesItsHooksNoMoreThanTheyNeed() {
        assertThat(site.assertUnharmed(3)).isEmpty();
        assertThat(site.watch.voters()).containsExactly(1, 2, 3);
        assertThat(site.pods()).extracting(pod -> pod.node).doesNotHaveDuplicates();
        assertThat(site.pods().get(0).exec("quorate", "status")).contains("healthy");

        String hooks = "auth can-i --as=system:serviceaccount:life:" + SET + "-hooks ";
        assertThat(site.kubectl(hooks + "delete pod/" + SET + "-0").status()).isZero();
        for (String right : List.of("get secrets", "delete pod/other-0", "patch statefulset/" + SET, "create pods")) {
            assertThat(site.kubectl(hooks + right).status()).as(right).isOne();
        }
    }

    @Test
    @Order(2)
    void anUpgradeReplacesEachPodOnceAndTheLeaderLast() {
        String secret =
                site.kubectl("get secret " + SET + " -o jsonpath={.data}").succeeds();

        site.upgrade("--set image.tag=next --set config.maxClientCnxns=77").succeeds();

        List<Departure> departures = site.assertUnharmed(3);
        assertThat(departures).extracting(Departure::mode).containsExactly("follower", "follower", "leader");
        assertThat(departures).extracting(Departure::pod).doesNotHaveDuplicates();
        assertThat(site.pods()).allMatch(pod -> QuorumWatch.ask(pod, "conf").contains("maxClientCnxns=77"));
        assertThat(site.kubectl("get secret " + SET + " -o jsonpath={.data}").succeeds())
                .isEqualTo(secret);
    }

    @Test
    @Order(3)
    void aDrainDuringARollTakesNoSecondVoter() {
        List<RunningPod> before = site.awaitReady(3).pods();
        harness.own(() -> kubelet.hold(pod -> false));
        kubelet.hold(pod -> pod.name.matches(SET + "-\\d"));
        Run upgrade = site.upgrade("--set image.tag=drained");
        Patience.await("the roll's first eviction").until(() -> before.stream().anyMatch(RunningPod::terminating));
        RunningPod leader = site.pod("leader");

        Run drain =
                site.kubectl("drain " + leader.node + " --timeout=2s --pod-selector=app.kubernetes.io/component=node");
        assertThat(drain.status()).isOne();
        assertThat(drain.output()).contains("would violate the pod's disruption budget");
        assertThat(leader.terminating()).isFalse();

        // The roll's own pod is drained too, and the drain then races its successor for the budget.
        RunningPod hook = site.latest(SET + "-roll");
        assertThat(evict(hook)).isTrue();
        kubelet.hold(pod -> false);
        Patience.await("the drain's turn").until(() -> leader.terminating() || evict(leader));
        upgrade.succeeds();
        site.kubectl("uncordon " + leader.node).succeeds();

        assertThat(site.latest(SET + "-roll")).isNotSameAs(hook);
        assertThat(site.assertUnharmed(3)).extracting(Departure::pod).hasSize(3).doesNotHaveDuplicates();
    }

    private static boolean evict(RunningPod pod) {
        Map<String, Object> eviction = Map.of(
                "apiVersion",
                "policy/v1",
                "kind",
                "Eviction",
                "metadata",
                Map.of("name", pod.name),
                "deleteOptions",
                Map.of("preconditions", Map.of("uid", pod.uid)));
        return kubelet.plane
                        .send("POST", pod.path() + "/eviction", eviction)
                        .path("code")
                        .asInt()
                == 201;
    }

    @Test
    @Order(4)
    void aBrokenUpgradeHaltsAtItsFirstPodAndARollbackMendsThatOne() {
        List<RunningPod> before = site.awaitReady(3).pods();

        assertThat(site.upgrade(BROKEN).status()).isOne();

        assertThat(site.latest(SET + "-roll").log()).contains("halted", "gave up waiting for node");
        List<RunningPod> spared = before.stream().filter(RunningPod::ready).toList();
        assertThat(spared).hasSize(2).noneMatch(HelmChartTest::evict);
        site.writer().awaitWrites(20);

        site.helm("rollback zk").succeeds();

        assertThat(site.assertUnharmed(3)).hasSize(1);
        assertThat(site.pods()).containsAll(spared);
    }

    @Test
    @Order(5)
    void growsToFiveVotersAndShrinksToThreeWithoutRestartingAny() {
        List<RunningPod> before = site.awaitReady(3).pods();

        site.upgrade("--set voters=5").succeeds();
        assertThat(site.assertUnharmed(5)).isEmpty();
        assertThat(site.watch.voters()).containsExactly(1, 2, 3, 4, 5);

        // The leader is among those who leave.
        Patience.await("node 5 to lead")
                .untilAsserted(() -> site.pods().get(0).exec("quorate", "leader", "transfer", "5", "--yes"));
        site.upgrade("--set voters=3").succeeds();
        assertThat(site.assertUnharmed(3)).hasSize(2).noneMatch(Departure::member);
        assertThat(site.watch.members()).containsExactly(1, 2, 3);
        assertThat(site.pods()).isEqualTo(before);
    }

    /** After the test above, the new pod finds the volume of the voter that it once was. */
    @Test
    @Order(6)
    void kubeScaleSetsTheReplicasItselfOnceItMay() {
        site.awaitReady(3);
        assertThat(asAHook("Failed", "scale", SET, "--observers=1")).contains("forbidden", "statefulsets/scale");
        site.kubectl("create role scaler --verb=update --resource=statefulsets/scale")
                .succeeds();
        site.kubectl("create rolebinding scaler --role=scaler --serviceaccount=life:" + SET + "-hooks")
                .succeeds();

        asAHook("Succeeded", "scale", SET, "--observers=1");
        assertThat(site.assertUnharmed(4)).isEmpty();
        assertThat(site.watch.members()).containsExactly(1, 2, 3, 4);
        assertThat(site.pod("observer").name).isEqualTo(SET + "-3");

        asAHook("Succeeded", "scale", SET, "--observers=0");
        assertThat(site.assertUnharmed(3)).hasSize(1).noneMatch(Departure::member);
    }

    /** Runs {@code quorate kube} in a pod like the hooks', and returns what it printed. */
    private static String asAHook(String outcome, String... arguments) {
        JsonNode spec = kubelet.plane
                .get("/apis/batch/v1/namespaces/life/jobs/" + SET + "-scale")
                .at("/spec/template/spec");
        ArrayNode words = ((ArrayNode) spec.at("/containers/0/args")).removeAll();
        List.of(arguments).forEach(words::add);
        words.add("--token-file=/secrets/token")
                .add("--ca-file=/secrets/ca.crt")
                .add("--yes");
        String pods = "/api/v1/namespaces/life/pods";
        String name = kubelet.plane
                .send("POST", pods, Map.of("metadata", Map.of("generateName", "by-hand-"), "spec", spec))
                .requiredAt("/metadata/name")
                .asText();
        String phase = Patience.await("the end of " + name)
                .until(
                        () -> kubelet.plane
                                .get(pods + "/" + name)
                                .at("/status/phase")
                                .asText(),
                        now -> now.matches("Succeeded|Failed"));
        assertThat(phase).isEqualTo(outcome);
        return site.latest(name).log();
    }

    @Test
    @Order(7)
    void aLeaderThatLosesItsVolumeComesBackWithEveryWrite() {
        RunningPod leader = site.awaitReady(3).pod("leader");
        String volume = "get pvc data-" + leader.name + " -o jsonpath={.spec.volumeName}";
        String lost = site.kubectl(volume).succeeds();

        site.kubectl("delete pvc data-" + leader.name + " --wait=false").succeeds();
        site.kubectl("delete pod " + leader.name).succeeds();

        assertThat(site.assertUnharmed(3)).hasSize(1);
        assertThat(site.kubectl(volume).succeeds()).isNotEqualTo(lost);
        assertThat(site.latest(leader.name).exec("quorate", "status")).contains("healthy");
    }

    /** It also shows that the watch on the quorum can fail. */
    @Test
    @Order(8)
    void aRollbackMendsAClusterThatABrokenTemplateHasLeftWithoutAQuorum() {
        site.awaitReady(3).upgrade(BROKEN + " --no-hooks").succeeds();
        site.kubectl("delete pod " + SET + "-0 " + SET + "-1").succeeds();
        Patience.await("a pod that is alive but not ready")
                .until(() -> !site.pods().isEmpty() && site.pods().stream().noneMatch(RunningPod::ready));
        assertThat(site.watch.takeDepartures()).anyMatch(Departure::costsTheQuorum);
        RunningPod survivor = site.latest(SET + "-2");

        site.helm("rollback zk").succeeds();

        site.assertNothingLost(3);
        assertThat(site.pods()).contains(survivor);
        assertThat(survivor.restarts()).isZero();
    }

    @Test
    @Order(9)
    void anUpgradeMendsAnInstallThatCannotStartAndFindsTheDataOfAnEarlierRelease() {
        site.awaitReady(3).helm("uninstall zk").succeeds();
        Patience.await("the end of the pods").until(() -> site.pods().isEmpty());
        assertThat(site.install(BROKEN).status()).isOne();

        site.upgrade("--set config.tickTime=2000,hooks.timeout=5m,hooks.wait=5m")
                .succeeds();

        site.assertNothingLost(3);
    }
}
