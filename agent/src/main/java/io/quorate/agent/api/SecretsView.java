package io.quorate.agent.api;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.security.cert.CertificateEncodingException;
import java.security.cert.X509Certificate;
import java.util.Base64;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The certificates and tokens that a node goes by now, without their secrets.
 *
 * @param clients those that have shown a certificate on a client port since the node started
 * @param tokenProblem why the token file on disk is not the one in force
 */
public record SecretsView(
        List<Port> ports,
        List<Client> clients,
        List<Token> tokens,
        @Nullable String tokenProblem) {
    /** GET, read. Each order but {@link #NEW_KEY} answers with it too. */
    public static final String PATH = "/v1/secrets";

    /** POST: answers with a {@link NewKey}. The private half never leaves the node. */
    public static final String NEW_KEY = "/v1/certificate/key";

    /** POST an {@link Install}. */
    public static final String INSTALL = "/v1/certificate/install";

    /** POST a {@link Trust}. */
    public static final String TRUST = "/v1/authority/add";

    /** POST a {@link Distrust}. */
    public static final String DISTRUST = "/v1/authority/remove";

    public static final String CLIENT = "client";

    /** The quorum, election and observer ports, and the node's calls to them, which all share their stores. */
    public static final String QUORUM = "quorum";

    public static final String AGENT = "agent";

    /**
     * Ports with TLS.
     *
     * @param trusts the subjects of the authorities whose certificates it takes
     * @param writable whether the node can replace these files itself
     * @param problem why the files on disk are not the ones in use
     */
    public record Port(
            String name,
            Certificate presents,
            List<String> trusts,
            boolean needsCertificate,
            boolean writable,
            @Nullable String problem) {}

    /** {@code encoded} is the certificate itself, as DER in base 64. */
    public record Certificate(String subject, String issuer, String serial, long notAfterMillis, String encoded) {
        public static Certificate of(X509Certificate certificate) {
            try {
                return new Certificate(
                        certificate.getSubjectX500Principal().getName(),
                        certificate.getIssuerX500Principal().getName(),
                        certificate.getSerialNumber().toString(16),
                        certificate.getNotAfter().toInstant().toEpochMilli(),
                        Base64.getEncoder().encodeToString(certificate.getEncoded()));
            } catch (CertificateEncodingException e) {
                throw new IllegalStateException("a certificate that was parsed has an encoding", e);
            }
        }
    }

    public record Client(String subject, String issuer, long notAfterMillis, int connections) {}

    public record Token(String name, String role) {}

    /** A SubjectPublicKeyInfo, in base 64. */
    public record NewKey(String publicKey) {}

    /**
     * Puts a certificate for the new key, as PEM, in place of the one with the serial {@code replaces}.
     */
    public record Install(
            @Nullable String certificate, @Nullable String replaces) {}

    /**
     * Adds an authority, as PEM, wherever the node trusts the one that vouches for it.
     *
     * @param proof that one's signature of {@link #vouchingFor}, in base 64, so that a token alone admits nobody
     */
    public record Trust(
            @Nullable String authority, @Nullable String proof) {
        /** No certificate starts like this, so the signature of one is no proof. */
        public static byte[] vouchingFor(X509Certificate authority) {
            return ("trust " + Certificate.of(authority).encoded()).getBytes(US_ASCII);
        }
    }

    /** Drops the authority with this subject. */
    public record Distrust(@Nullable String authority) {}
}
