package io.quorate.agent.recorder;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.security.KeyStore;
import java.security.cert.X509Certificate;
import java.util.Base64;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CertificateFileTest {
    @Test
    void followsARenewalAndOutlastsABrokenOne(@TempDir Path folder) throws Exception {
        TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
        trust.init((KeyStore) null);
        X509Certificate[] anyTwo = ((X509TrustManager) trust.getTrustManagers()[0]).getAcceptedIssuers();
        Path file = folder.resolve("node.pem");
        write(file, pem(anyTwo[0]), 1000);
        CertificateFile watched = new CertificateFile(file);
        assertThat(watched.certificate()).isEqualTo(anyTwo[0]);

        write(file, pem(anyTwo[1]), 2000);
        watched.refresh();
        assertThat(watched.certificate()).isEqualTo(anyTwo[1]);

        write(file, "half written", 3000);
        watched.refresh();
        assertThat(watched.certificate()).isEqualTo(anyTwo[1]);
    }

    /** As {@code init} writes it, with the key first. */
    private static String pem(X509Certificate certificate) throws Exception {
        return "-----BEGIN PRIVATE KEY-----\nMAA=\n-----END PRIVATE KEY-----\n-----BEGIN CERTIFICATE-----\n"
                + Base64.getMimeEncoder().encodeToString(certificate.getEncoded()) + "\n-----END CERTIFICATE-----\n";
    }

    private static void write(Path file, String text, long modifiedMillis) throws Exception {
        Files.setLastModifiedTime(Files.writeString(file, text), FileTime.fromMillis(modifiedMillis));
    }
}
