package io.quorate.security;

import java.security.GeneralSecurityException;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a port presents, and whom it trusts.
 *
 * @param chain its own certificate first
 */
public record Credentials(List<X509Certificate> chain, List<X509Certificate> authorities) {
    public X509Certificate own() {
        return chain.get(0);
    }

    /** Of the authorities that vouch for its own chain, the one that lasts longest. */
    public @Nullable X509Certificate signer() {
        List<X509Certificate> path = path();
        return authorities.stream()
                .filter(authority -> path.stream().anyMatch(link -> link.equals(authority) || signed(authority, link)))
                .max(Comparator.comparing(X509Certificate::getNotAfter))
                .orElse(null);
    }

    /** Its own certificate and those above it. A file may hold others, such as the issuer of its last one. */
    private List<X509Certificate> path() {
        List<X509Certificate> path = new ArrayList<>(List.of(own()));
        for (int below = 0; below < path.size(); below++) {
            for (X509Certificate link : chain) {
                if (!path.contains(link) && signed(link, path.get(below))) {
                    path.add(link);
                }
            }
        }
        return path;
    }

    public static boolean signed(X509Certificate authority, X509Certificate certificate) {
        if (!certificate.getIssuerX500Principal().equals(authority.getSubjectX500Principal())) {
            return false;
        }
        try {
            certificate.verify(authority.getPublicKey());
            return true;
        } catch (GeneralSecurityException e) {
            return false;
        }
    }

    /** Throws if taking these up in place of {@code old} would cut off a node that works. */
    public void checkSucceeds(Credentials old) throws CertificateException {
        if (!own().equals(old.own())) {
            try {
                own().checkValidity();
            } catch (CertificateException e) {
                throw new CertificateException("the certificate is not valid now: " + e.getMessage(), e);
            }
        }
        Purpose.SERVER.checkKept(old.own(), own());
        if (old.signer() != null && signer() == null) {
            throw new CertificateException("the node would no longer trust "
                    + own().getIssuerX500Principal().getName() + ", which signed its own certificate");
        }
    }
}
