package io.quorate.cli.kube;

import static com.github.tomakehurst.wiremock.client.WireMock.aResponse;
import static com.github.tomakehurst.wiremock.client.WireMock.anyUrl;
import static com.github.tomakehurst.wiremock.client.WireMock.post;
import static com.github.tomakehurst.wiremock.core.WireMockConfiguration.options;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import com.github.tomakehurst.wiremock.client.ResponseDefinitionBuilder;
import com.github.tomakehurst.wiremock.http.Fault;
import com.github.tomakehurst.wiremock.junit5.WireMockExtension;
import io.fabric8.kubernetes.client.Config;
import io.quorate.cli.operation.Pod;
import java.util.List;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The faults that a real API server does not produce on demand. */
class KubeApiTest {
    @RegisterExtension
    static final WireMockExtension server = WireMockExtension.newInstance()
            .options(options().bindAddress("127.0.0.1").dynamicPort())
            .build();

    @ParameterizedTest
    @ValueSource(ints = {0, 429, 500, 503})
    void anEvictionIsSentOnceWhateverComesOfIt(int status) {
        ResponseDefinitionBuilder answer = status == 0
                ? aResponse().withFault(Fault.CONNECTION_RESET_BY_PEER)
                : aResponse().withStatus(status).withHeader("Retry-After", "0").withBody("<html>a proxy</html>");
        server.stubFor(post(anyUrl()).willReturn(answer));
        Config config = Config.empty();
        config.setMasterUrl("http://127.0.0.1:" + server.getPort() + "/");
        Pod pod = new Pod("zk-0", "the-uid", "1", "r1", List.of(), true, true, false, null);

        try (KubeApi api = new KubeApi(config, "data")) {
            assertThatExceptionOfType(Kubernetes.Trouble.class)
                    .isThrownBy(() -> api.evict(pod, false))
                    .withMessageStartingWith("cannot evict pod zk-0: ")
                    .satisfies(trouble -> assertThat(trouble.status()).isEqualTo(status));
        }

        assertThat(server.getAllServeEvents()).singleElement().satisfies(event -> {
            assertThat(event.getRequest().getUrl()).isEqualTo("/api/v1/namespaces/data/pods/zk-0/eviction");
            assertThat(event.getRequest().getBodyAsString()).contains("\"uid\":\"the-uid\"");
        });
    }
}
