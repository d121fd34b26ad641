package io.quorate.acceptance.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;

import io.quorate.acceptance.harness.Cli;
import io.quorate.acceptance.harness.Folders;
import io.quorate.acceptance.harness.Harness;
import io.quorate.acceptance.harness.Patience;
import io.quorate.acceptance.kubernetes.QuorumWatch.Departure;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.AfterTestExecutionCallback;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Follows the manual, with the Job and the rights that it prints. */
@Tag("kubernetes")
class ApacheStatefulSetTest {
    /** Apache exits if its own name does not lead to its new address within three seconds. Quorate keeps trying. */
    private static final String APACHE_GIVES_UP = "As I'm leaving the listener thread";

    @RegisterExtension
    final Harness harness = new Harness();

    private Kubelet kubelet;
    private Site site;

    @RegisterExtension
    final AfterTestExecutionCallback logs = test -> test.getExecutionException().ifPresent(failure -> site.showLogs());

    @Test
    void movesToOurImageAndBackOnTheSameVolumes() throws Exception {
        kubelet = new Kubelet(harness);
        site = harness.own(new Site(kubelet, "apache", "zk", "baseline"));
        site.kubectl("apply -f " + Path.of(getClass().getResource("apache.yaml").toURI()))
                .succeeds();
        site.awaitReady(3).writer().awaitWrites(20);

        Cli cli = harness.cli().env("KUBECONFIG", kubelet.plane.kubeconfig().toString());
        assertThat(cli.run("kube", "roll", "zk", "-n", "apache", "--wait=2m", "--yes")
                        .assertExit(2)
                        .err())
                .contains("Kubernetes itself replaces the pods", "OnDelete");
        site.kubectl(
                        "patch statefulset zk -p {\"spec\":{\"updateStrategy\":{\"type\":\"OnDelete\",\"rollingUpdate\":null}}}")
                .succeeds();

        rollTo("quorate:0.2.0");
        assertThat(site.pods()).allMatch(pod -> pod.log().contains("AgentMain"));
        rollTo("zookeeper:3.9");
        assertThat(site.pods()).allMatch(pod -> pod.log().contains("QuorumPeerMain"));

        assertThat(cli.run("kube", "roll", "zk", "--wait=2m", "--yes")
                        .assertExit(2)
                        .err())
                .contains("there is no StatefulSet zk in namespace default");
        assertThat(cli.run("kube", "roll", "zk", "--kube-context", "prod", "--yes")
                        .assertExit(2)
                        .err())
                .contains("no context named 'prod'");
    }

    private void rollTo(String image) throws Exception {
        String manual = Files.readString(Folders.repository().resolve("docs/kubernetes.md"));
        site.kubectl("set image statefulset/zk zookeeper=" + image).succeeds();
        site.kubectl("delete job zk-roll --ignore-not-found").succeeds();
        kubelet.plane.apply(
                "apache", manual.split("```yaml\n", 2)[1].split("```", 2)[0].replace("registry.example.com/", ""));

        String job = "/apis/batch/v1/namespaces/apache/jobs/zk-roll";
        Patience.await("the end of the roll")
                .atMost(ControlPlane.PATIENCE)
                .until(
                        () -> kubelet.plane.get(job).path("status"),
                        status -> status.has("succeeded") || status.has("failed"));

        assertThat(kubelet.plane.get(job).at("/status/succeeded").asInt()).isOne();
        List<Departure> departures = site.assertUnharmed(3);
        assertThat(kubelet.history("apache"))
                .as("pods whose server has crashed")
                .filteredOn(pod -> pod.restarts() > 0 && !pod.log().contains(APACHE_GIVES_UP))
                .extracting(pod -> pod.name)
                .isEmpty();
        assertThat(departures)
                .extracting(Departure::mode)
                .filteredOn(mode -> !mode.isEmpty())
                .containsExactly("follower", "follower", "leader");
    }
}
