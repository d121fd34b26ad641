package io.quorate.acceptance.clients;

import io.netty.pkitesting.CertificateBuilder;
import io.netty.pkitesting.X509Bundle;
import io.quorate.acceptance.harness.Node;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.time.Duration;
import java.time.Instant;

/** A certificate authority, and files of what it has issued. */
public final class Pki {
    public static final String PASSWORD = "store-password";

    private final Path folder;
    private final X509Bundle authority;

    public Pki(Path folder) throws Exception {
        this.folder = folder;
        authority = draft("authority-" + folder.getFileName())
                .setIsCertificateAuthority(true)
                .buildSelfSigned();
        Files.writeString(trustPem(), authority.getRootCertificatePEM());
    }

    public Path trustPem() {
        return folder.resolve("ca.pem");
    }

    /** For the loopback address, and for its name, which Apache's client looks up and checks. */
    X509Bundle issue(String name) throws Exception {
        return draft(name)
                .addSanIpAddress("127.0.0.1")
                .addSanDnsName("localhost")
                .buildIssuedBy(authority);
    }

    /** For the loopback address, and ended yesterday. */
    public X509Bundle issueExpired(String name) throws Exception {
        return draft(name)
                .notBefore(Instant.now().minus(Duration.ofDays(90)))
                .notAfter(Instant.now().minus(Duration.ofDays(1)))
                .addSanIpAddress("127.0.0.1")
                .addSanDnsName("localhost")
                .buildIssuedBy(authority);
    }

    public X509Bundle issueForHost(String name, String host) throws Exception {
        return draft(name).addSanDnsName(host).buildIssuedBy(authority);
    }

    /** A key and certificate for the loopback address. */
    public Path pem(String name) throws Exception {
        return pem(name, issue(name));
    }

    public Path pem(String name, X509Bundle bundle) throws Exception {
        return Files.writeString(
                folder.resolve(name + ".pem"), bundle.getPrivateKeyPEM() + bundle.getCertificatePathPEM());
    }

    /** The same in a store of this type, under {@link #PASSWORD}. It also serves as a trust store. */
    public Path store(String fileName, String type) throws Exception {
        KeyStore store = issue(fileName).toKeyStore(type, PASSWORD.toCharArray());
        try (OutputStream out = Files.newOutputStream(folder.resolve(fileName))) {
            store.store(out, PASSWORD.toCharArray());
        }
        return folder.resolve(fileName);
    }

    public Node secureQuorum(Node node) throws Exception {
        return node.config("sslQuorum", true)
                .config("ssl.quorum.keyStore.location", pem("node" + node.id()))
                .config("ssl.quorum.trustStore.location", trustPem());
    }

    X509Bundle sign(CertificateBuilder draft) throws Exception {
        return draft.buildIssuedBy(authority);
    }

    static CertificateBuilder draft(String name) {
        return new CertificateBuilder()
                .subject("CN=" + name)
                .notBefore(Instant.now().minus(Duration.ofDays(1)))
                .notAfter(Instant.now().plus(Duration.ofDays(1)));
    }
}
