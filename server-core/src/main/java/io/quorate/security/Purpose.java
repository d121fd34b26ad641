package io.quorate.security;

import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.List;

/** An end of a connection that a certificate may be for. One that lists no purposes is for both. */
enum Purpose {
    SERVER("1.3.6.1.5.5.7.3.1", "serverAuth"),
    CLIENT("1.3.6.1.5.5.7.3.2", "clientAuth");

    private static final String ANY = "2.5.29.37.0";

    private final String oid;
    private final String word;

    Purpose(String oid, String word) {
        this.oid = oid;
        this.word = word;
    }

    boolean isServedBy(X509Certificate certificate) throws CertificateException {
        List<String> listed = certificate.getExtendedKeyUsage();
        return listed == null || listed.contains(oid) || listed.contains(ANY);
    }

    void checkKept(X509Certificate old, X509Certificate next) throws CertificateException {
        if (isServedBy(old) && !isServedBy(next)) {
            throw new CertificateException("the certificate lacks the extended key usage " + word);
        }
    }
}
