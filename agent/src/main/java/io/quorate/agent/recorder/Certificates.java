package io.quorate.agent.recorder;

import io.quorate.security.Tls;
import io.quorate.server.Server;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The certificates that a node presents now, which after a reload need not be those that it started with. */
final class Certificates {
    private final Server server;
    private final List<Vitals.Certificate> agent = new ArrayList<>();

    Certificates(Server server) {
        this.server = server;
        Path file = server.config().agent().tlsCertFile();
        if (file != null) {
            try (InputStream in = Files.newInputStream(file)) {
                agent.add(describe("agent", (X509Certificate)
                        CertificateFactory.getInstance("X.509").generateCertificate(in)));
            } catch (IOException | CertificateException e) {
                // An agent that uses the file has refused to start already.
            }
        }
    }

    List<Vitals.Certificate> current() {
        List<Vitals.Certificate> all = new ArrayList<>(agent);
        add(all, "client", server.security().clientTls());
        add(all, "quorum", server.security().peerTls());
        return all;
    }

    private static void add(List<Vitals.Certificate> all, String use, @Nullable Tls tls) {
        if (tls != null) {
            tls.certificates().forEach(certificate -> all.add(describe(use, certificate)));
        }
    }

    private static Vitals.Certificate describe(String use, X509Certificate certificate) {
        return new Vitals.Certificate(
                use,
                certificate.getSubjectX500Principal().getName(),
                certificate.getNotAfter().toInstant().toEpochMilli());
    }
}
