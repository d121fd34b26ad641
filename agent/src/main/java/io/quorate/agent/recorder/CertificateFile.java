package io.quorate.agent.recorder;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import org.jspecify.annotations.Nullable;

/** The first certificate in a PEM file that may be renewed. One thread at a time refreshes it, and any may read it. */
final class CertificateFile {
    private static final String BEGIN = "-----BEGIN CERTIFICATE-----";

    private final Path file;
    private long modifiedMillis = -1;
    private volatile @Nullable X509Certificate certificate;

    CertificateFile(Path file) {
        this.file = file;
        refresh();
    }

    /** Touches no disk. */
    @Nullable
    X509Certificate certificate() {
        return certificate;
    }

    void refresh() {
        long modified = file.toFile().lastModified();
        if (modified == modifiedMillis) {
            return;
        }
        modifiedMillis = modified;
        try {
            String pem = Files.readString(file, ISO_8859_1);
            // The JDK takes the first block for a certificate, even if it is the key.
            InputStream in = new ByteArrayInputStream(
                    pem.substring(Math.max(0, pem.indexOf(BEGIN))).getBytes(ISO_8859_1));
            certificate =
                    (X509Certificate) CertificateFactory.getInstance("X.509").generateCertificate(in);
        } catch (IOException | CertificateException e) {
            // The agent keeps its old certificate too, and says so.
        }
    }
}
