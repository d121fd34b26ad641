package io.quorate.acceptance.kubernetes;

import static io.quorate.acceptance.kubernetes.Site.SET;
import static org.assertj.core.api.Assertions.assertThat;

import io.quorate.acceptance.harness.Folders;
import io.quorate.acceptance.harness.Harness;
import io.quorate.acceptance.harness.Patience;
import io.quorate.acceptance.kubernetes.ControlPlane.Run;
import io.quorate.security.Pem;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Wrong values and credentials, on a control plane that has no nodes. */
@Tag("kubernetes")
class MistakesTest {
    private static final Path CHART = Folders.repository().resolve("deploy/helm/quorate");

    @RegisterExtension
    static final Harness harness = new Harness();

    private static ControlPlane plane;

    @BeforeAll
    static void start() throws Exception {
        plane = new ControlPlane(harness, harness.own(new PodNetwork()).gateway());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            zk --set config.admin\\.commandURL=/zk                  | the chart depends on it
            zk --set config.zookeeper\\.admin\\.serverAddress=here  | the chart depends on it
            zk --set config.clientPortAddress=127.0.0.1             | the chart depends on it
            zk --set-json config={"dataDir\\u0020":"/x"}            | no key of zoo.cfg
            zk --set image.repository=host:5000/quorate:0.2.0       | belongs in image.tag
            my.zk                                                   | must start with a letter
            """)
    void valuesThatCannotWorkAreRefused(String options, String cause) {
        assertRefused(plane.tool("helm template " + options + " " + CHART), cause);
    }

    @Test
    void thePlaintextPortCannotBeClosedOverVolumesThatNameIt() {
        String install = "helm -n closed install zk " + CHART + " --no-hooks --create-namespace";
        plane.tool(install + " --set image.repository=host:5000/quorate").succeeds();
        Patience.await("the claims")
                .until(() -> plane.list("/api/v1/namespaces/closed/persistentvolumeclaims")
                                .size()
                        == 3);
        plane.tool("helm -n closed uninstall zk").succeeds();

        assertRefused(plane.tool(install + " --set clientTls.enabled=true"), "while the volumes exist");

        plane.tool("kubectl -n closed delete pvc --all").succeeds();
        plane.tool(install + " --set clientTls.enabled=true").succeeds();
    }

    @Test
    void aCorrectedDomainGetsACertificateOnce() throws Exception {
        String release = " zk " + CHART + " --no-hooks -n domain";
        plane.tool("helm install" + release + " --create-namespace").succeeds();

        plane.tool("helm upgrade" + release + " --set clusterDomain=corp.local").succeeds();

        byte[] renewed = certificate();
        String peers = "*." + SET + "-peers.domain.svc.";
        assertThat(Pem.certificates(renewed).get(0).getSubjectAlternativeNames().toString())
                .contains(peers + "corp.local", peers + "cluster.local");
        plane.tool("helm upgrade" + release + " --reuse-values --set observers=1")
                .succeeds();
        assertThat(certificate()).isEqualTo(renewed);
    }

    @Test
    void aWrongTokenIsNotTakenForAFaultOfTheNetwork() throws Exception {
        Path wrong = Files.writeString(
                harness.folder().resolve("kubeconfig"),
                Files.readString(plane.kubeconfig()).replace("token: \"", "token: \"x"));
        assertThat(harness.cli()
                        .env("KUBECONFIG", wrong.toString())
                        .run("kube", "roll", SET, "--yes")
                        .assertExit(2)
                        .err())
                .contains("Unauthorized", "does not accept these credentials");
    }

    private static byte[] certificate() {
        return Base64.getDecoder()
                .decode(plane.get("/api/v1/namespaces/domain/secrets/" + SET)
                        .requiredAt("/data/tls-combined.pem")
                        .asText());
    }

    private static void assertRefused(Run run, String cause) {
        assertThat(run.status()).isOne();
        assertThat(run.output()).contains(cause);
    }
}
