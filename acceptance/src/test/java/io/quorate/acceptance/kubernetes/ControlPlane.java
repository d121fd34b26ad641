package io.quorate.acceptance.kubernetes;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.quorate.acceptance.harness.Child;
import io.quorate.acceptance.harness.Harness;
import io.quorate.acceptance.harness.Patience;
import io.quorate.acceptance.harness.Unchecked;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPairGenerator;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.UUID;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/** etcd, the API server with RBAC, the controller manager and the scheduler, all found on the PATH. */
final class ControlPlane {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final String CONTROLLERS = "statefulset,job,deployment,replicaset,disruption,endpointslice,"
            + "garbagecollector,serviceaccount,root-ca-cert-publisher,persistentvolume-binder,pvc-protection";

    /** For helm, which waits for a whole roll. */
    static final Duration PATIENCE = Patience.LIMIT.multipliedBy(3);

    /** A program that runs, or has run. */
    record Run(Child child, Path file) {
        int status() {
            Patience.await("the end of " + file.getFileName())
                    .atMost(PATIENCE.plus(Patience.LIMIT))
                    .until(this::ended);
            return child.awaitExit();
        }

        boolean ended() {
            return !child.process().isAlive();
        }

        String output() {
            return Unchecked.get(() -> Files.readString(file));
        }

        /** Its output, once it has ended well. */
        String succeeds() {
            if (status() != 0) {
                throw new AssertionError("exit status " + status() + ":\n" + output());
            }
            return output();
        }
    }

    final String host;
    final int port;
    private final Harness harness;
    private final Path folder;
    private final String token = UUID.randomUUID().toString();
    private final HttpClient client;

    ControlPlane(Harness harness, String host) throws Exception {
        this.harness = harness;
        this.host = host;
        folder = harness.folder();
        port = harness.freePort();
        Path authority = folder.resolve("apiserver.crt");
        Files.writeString(kubeconfig(), """
                apiVersion: v1
                kind: Config
                current-context: test
                clusters: [{name: test, cluster: {server: "%s", certificate-authority: "%s"}}]
                users: [{name: admin, user: {token: "%s"}}]
                contexts: [{name: test, context: {cluster: test, user: admin}}]
                """.formatted(url(), authority, token));
        Run server = startApiServer(startEtcd());
        Patience.await("the API server's key")
                .failFast(() -> requireRunning(server))
                .until(() -> Files.exists(folder.resolve("apiserver.key")));
        client = HttpClient.newBuilder().sslContext(trusting(authority)).build();
        Patience.await("the API server")
                .ignoreExceptions()
                .failFast(() -> requireRunning(server))
                .until(() -> exchange("GET", "/readyz", "").statusCode() == 200);
        String common = " --kubeconfig=" + kubeconfig() + " --secure-port=0 --leader-elect=false";
        start("kube-controller-manager --controllers=" + CONTROLLERS + " --root-ca-file=" + authority + common);
        start("kube-scheduler" + common);
    }

    private static void requireRunning(Run run) {
        if (run.ended()) {
            throw new AssertionError(run.output());
        }
    }

    private String startEtcd() {
        String clients = "http://127.0.0.1:" + harness.freePort();
        String peers = "http://127.0.0.1:" + harness.freePort();
        start("etcd --data-dir=etcd --listen-client-urls=" + clients + " --advertise-client-urls=" + clients
                + " --listen-peer-urls=" + peers + " --initial-advertise-peer-urls=" + peers
                + " --initial-cluster=default=" + peers);
        return clients;
    }

    private Run startApiServer(String etcd) throws Exception {
        byte[] key = KeyPairGenerator.getInstance("RSA")
                .generateKeyPair()
                .getPrivate()
                .getEncoded();
        Files.writeString(
                folder.resolve("accounts.key"),
                "-----BEGIN PRIVATE KEY-----\n" + Base64.getMimeEncoder().encodeToString(key)
                        + "\n-----END PRIVATE KEY-----\n");
        Files.writeString(folder.resolve("tokens.csv"), token + ",admin,admin,system:masters\n");
        return start("kube-apiserver --etcd-servers=" + etcd + " --cert-dir=" + folder + " --bind-address=" + host
                + " --advertise-address=" + host + " --secure-port=" + port
                + " --authorization-mode=RBAC --token-auth-file=tokens.csv --service-account-issuer=" + url()
                + " --service-account-key-file=accounts.key --service-account-signing-key-file=accounts.key"
                + " --service-cluster-ip-range=198.19.0.0/24 --disable-admission-plugins=TaintNodesByCondition");
    }

    private static SSLContext trusting(Path pem) throws Exception {
        KeyStore store = KeyStore.getInstance("PKCS12");
        store.load(null, null);
        try (InputStream in = Files.newInputStream(pem)) {
            for (Certificate each : CertificateFactory.getInstance("X.509").generateCertificates(in)) {
                store.setCertificateEntry("entry" + store.size(), each);
            }
        }
        TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
        trust.init(store);
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(null, trust.getTrustManagers(), null);
        return context;
    }

    private String url() {
        return "https://" + host + ":" + port;
    }

    Path kubeconfig() {
        return folder.resolve("kubeconfig");
    }

    /** Starts kubectl or helm. The line is split at its spaces. */
    Run tool(String line) {
        return start(line.replaceFirst(" ", " --kubeconfig=" + kubeconfig() + " "));
    }

    void apply(String namespace, String yaml) {
        Path file = Unchecked.get(() -> Files.writeString(Files.createTempFile(folder, "manifest", ".yaml"), yaml));
        tool("kubectl -n " + namespace + " apply -f " + file).succeeds();
    }

    /** Nothing of the caller's environment can lead it to another cluster. */
    private Run start(String line) {
        List<String> words = List.of(line.split(" "));
        Path log = Unchecked.get(() -> Files.createTempFile(folder, words.get(0), ".log"));
        ProcessBuilder process = new ProcessBuilder(words).directory(folder.toFile());
        process.environment().keySet().retainAll(List.of("PATH"));
        process.environment().put("HOME", folder.toString());
        return new Run(harness.own(new Child(process.redirectErrorStream(true).redirectOutput(log.toFile()))), log);
    }

    JsonNode get(String path) {
        return send("GET", path, null);
    }

    List<JsonNode> list(String path) {
        List<JsonNode> items = new ArrayList<>();
        get(path).path("items").forEach(items::add);
        return items;
    }

    /** The answer, which for a refusal is a Status with a code. */
    JsonNode send(String method, String path, Object body) {
        return Unchecked.get(
                () -> JSON.readTree(exchange(method, path, body == null ? "" : JSON.writeValueAsString(body))
                        .body()));
    }

    private HttpResponse<String> exchange(String method, String path, String body) throws Exception {
        return client.send(
                HttpRequest.newBuilder(URI.create(url() + path))
                        .timeout(Patience.LIMIT)
                        .header("Authorization", "Bearer " + token)
                        .header(
                                "Content-Type",
                                method.equals("PATCH") ? "application/strategic-merge-patch+json" : "application/json")
                        .method(method, HttpRequest.BodyPublishers.ofString(body))
                        .build(),
                HttpResponse.BodyHandlers.ofString());
    }
}
