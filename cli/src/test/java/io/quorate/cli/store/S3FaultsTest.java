package io.quorate.cli.store;

import static com.github.tomakehurst.wiremock.client.WireMock.aResponse;
import static com.github.tomakehurst.wiremock.client.WireMock.any;
import static com.github.tomakehurst.wiremock.client.WireMock.anyUrl;
import static com.github.tomakehurst.wiremock.client.WireMock.deleteRequestedFor;
import static com.github.tomakehurst.wiremock.client.WireMock.equalTo;
import static com.github.tomakehurst.wiremock.client.WireMock.get;
import static com.github.tomakehurst.wiremock.client.WireMock.ok;
import static com.github.tomakehurst.wiremock.client.WireMock.post;
import static com.github.tomakehurst.wiremock.client.WireMock.postRequestedFor;
import static com.github.tomakehurst.wiremock.client.WireMock.putRequestedFor;
import static com.github.tomakehurst.wiremock.client.WireMock.urlEqualTo;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.github.tomakehurst.wiremock.WireMockServer;
import com.github.tomakehurst.wiremock.core.WireMockConfiguration;
import com.github.tomakehurst.wiremock.http.Fault;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Faults that a real S3 server does not produce on request. */
class S3FaultsTest {
    private static WireMockServer server;
    private static ObjectStore store;

    @BeforeAll
    static void start() {
        System.setProperty("aws.disableEc2Metadata", "true");
        server = new WireMockServer(
                WireMockConfiguration.options().bindAddress("127.0.0.1").dynamicPort());
        server.start();
        store = new StoreOptions()
                .open(
                        "s3://bucket/zk/",
                        Map.of(
                                "AWS_ENDPOINT_URL", "http://127.0.0.1:" + server.port(),
                                "AWS_ACCESS_KEY_ID", "test-key",
                                "AWS_SECRET_ACCESS_KEY", "test-secret"));
    }

    @AfterAll
    static void stop() {
        store.close();
        server.stop();
    }

    @BeforeEach
    void reset() {
        server.resetAll();
    }

    private static void answer(int status, String code) {
        server.stubFor(any(anyUrl())
                .willReturn(aResponse()
                        .withStatus(status)
                        .withBody("<Error><Code>" + code + "</Code><Message>signed with test-key</Message></Error>")));
    }

    @Test
    void aThrottledPutIsSentAgainWithItsChecksum() throws IOException {
        server.stubFor(any(anyUrl())
                .inScenario("busy")
                .whenScenarioStateIs("Started")
                .willSetStateTo("free")
                .willReturn(aResponse().withStatus(503)));
        server.stubFor(
                any(anyUrl()).inScenario("busy").whenScenarioStateIs("free").willReturn(ok()));
        store.put("a", "abc".getBytes(UTF_8));
        server.verify(
                2,
                putRequestedFor(urlEqualTo("/bucket/zk/a"))
                        .withHeader("Content-MD5", equalTo("kAFQmDzST7DWlj99KOF/cg=="))
                        .withRequestBody(equalTo("abc")));
    }

    @Test
    void aRefusalIsNotTakenForAnAbsenceAndQuotesNoKey() throws IOException {
        answer(404, "NoSuchKey");
        assertThat(Heartbeat.read(store)).isNull();
        answer(403, "AccessDenied");
        assertThatThrownBy(() -> Heartbeat.read(store))
                .hasMessage("s3://bucket/zk/follower.json: the server answered 403 AccessDenied");
        answer(404, "NoSuchBucket");
        assertThatThrownBy(() -> Heartbeat.read(store)).hasMessageContaining("NoSuchBucket");
    }

    @Test
    void aListingThatBreaksOffIsNotTakenForWhole() {
        server.stubFor(get(anyUrl())
                .willReturn(ok("<ListBucketResult><IsTruncated>true</IsTruncated><NextContinuationToken>more"
                        + "</NextContinuationToken><Contents><Key>zk/a</Key></Contents></ListBucketResult>")));
        server.stubFor(get(anyUrl())
                .withQueryParam("continuation-token", equalTo("more"))
                .willReturn(aResponse().withFault(Fault.CONNECTION_RESET_BY_PEER)));
        assertThatThrownBy(store::list).isInstanceOf(IOException.class).hasMessageStartingWith("s3://bucket/zk: ");
    }

    @Test
    @Tag("faults")
    void aPutThatHangsIsGivenUpAndSentAgain() throws IOException {
        server.stubFor(any(anyUrl())
                .inScenario("hung")
                .whenScenarioStateIs("Started")
                .willSetStateTo("free")
                .willReturn(ok().withFixedDelay(600_000)));
        server.stubFor(
                any(anyUrl()).inScenario("hung").whenScenarioStateIs("free").willReturn(ok()));
        store.put("a", new byte[1]);
        server.verify(2, putRequestedFor(anyUrl()));
    }

    @Test
    void anUploadInPartsThatFailsIsAbortedAndNeverCompleted(@TempDir Path folder) throws IOException {
        answer(403, "AccessDenied");
        server.stubFor(post(anyUrl())
                .willReturn(
                        ok("<InitiateMultipartUploadResult><UploadId>7</UploadId></InitiateMultipartUploadResult>")));
        server.stubFor(
                any(anyUrl()).withQueryParam("partNumber", equalTo("1")).willReturn(ok().withHeader("ETag", "one")));
        Path base = Files.write(folder.resolve("base"), new byte[(8 << 20) + 1]);

        assertThatThrownBy(() -> store.put("a", base)).hasMessageContaining("403");

        server.verify(2, putRequestedFor(anyUrl()));
        server.verify(1, postRequestedFor(anyUrl()));
        server.verify(1, deleteRequestedFor(urlEqualTo("/bucket/zk/a?uploadId=7")));
    }
}
