package io.quorate.cli.cert;

import io.netty.util.NetUtil;
import io.quorate.agent.api.SecretsView;
import io.quorate.cli.output.CliException;
import io.quorate.security.Credentials;
import io.quorate.security.KeyPairs;
import io.quorate.security.Pem;
import io.quorate.security.Tls;
import java.io.IOException;
import java.io.StringReader;
import java.io.StringWriter;
import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.SecureRandom;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.Collections;
import java.util.Date;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x500.X500NameBuilder;
import org.bouncycastle.asn1.x500.style.BCStyle;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.ExtendedKeyUsage;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.asn1.x509.KeyPurposeId;
import org.bouncycastle.asn1.x509.KeyUsage;
import org.bouncycastle.cert.X509CertificateHolder;
import org.bouncycastle.cert.X509v3CertificateBuilder;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.cert.jcajce.JcaX509CertificateHolder;
import org.bouncycastle.cert.jcajce.JcaX509ExtensionUtils;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.openssl.PEMParser;
import org.bouncycastle.openssl.jcajce.JcaPEMKeyConverter;
import org.bouncycastle.openssl.jcajce.JcaPEMWriter;
import org.bouncycastle.openssl.jcajce.JcaPKCS8Generator;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;

/** A cluster's own certificate authority. */
public final class Authority {
    /** Long, because a certificate that expires unnoticed takes the whole cluster down. */
    public static final Duration VALIDITY = Duration.ofDays(3650);

    private static final Duration CLOCK_SKEW = Duration.ofDays(1);

    private final PrivateKey key;
    private final X509CertificateHolder certificate;

    private Authority(PrivateKey key, X509CertificateHolder certificate) {
        this.key = key;
        this.certificate = certificate;
    }

    /** Its name is unique, because a handshake tells only the names of the authorities that a port trusts. */
    public static Authority create(String cluster) throws IOException, GeneralSecurityException {
        return create(cluster, VALIDITY);
    }

    static Authority create(String cluster, Duration validity) throws IOException, GeneralSecurityException {
        KeyPair keys = KeyPairs.generate();
        X500Name name = name("Quorate CA " + HexFormat.of().toHexDigits(new SecureRandom().nextInt()) + " " + cluster);
        X509v3CertificateBuilder draft = draft(
                        name, name, keys.getPublic(), Instant.now().plus(validity))
                .addExtension(Extension.basicConstraints, true, new BasicConstraints(0))
                .addExtension(Extension.keyUsage, true, new KeyUsage(KeyUsage.keyCertSign | KeyUsage.cRLSign));
        return new Authority(keys.getPrivate(), sign(draft, keys.getPrivate()));
    }

    /** Reads what {@link #secretPem} wrote. */
    public static Authority parse(String pem) throws IOException {
        try (PEMParser parser = new PEMParser(new StringReader(pem))) {
            if (parser.readObject() instanceof PrivateKeyInfo key
                    && parser.readObject() instanceof X509CertificateHolder certificate) {
                return new Authority(new JcaPEMKeyConverter().getPrivateKey(key), certificate);
            }
            throw new IOException("expected a private key and then a certificate");
        }
    }

    /** As a handshake and an agent give it. */
    String name() {
        return certificate().getSubjectX500Principal().getName();
    }

    X509Certificate certificate() {
        try {
            return new JcaX509CertificateConverter().getCertificate(certificate);
        } catch (CertificateException e) {
            throw CliException.usage("the authority's certificate cannot be read: " + e.getMessage());
        }
    }

    Instant ends() {
        return certificate.getNotAfter().toInstant();
    }

    boolean hasEnded() {
        return !ends().isAfter(Instant.now());
    }

    boolean signed(X509Certificate issued) {
        return Credentials.signed(certificate(), issued);
    }

    /** The order that makes a node which trusts this authority trust the other too. */
    SecretsView.Trust vouchFor(Authority successor) throws IOException, GeneralSecurityException {
        byte[] proof = KeyPairs.sign(key, SecretsView.Trust.vouchingFor(successor.certificate()));
        return new SecretsView.Trust(
                successor.certificatePem(), Base64.getEncoder().encodeToString(proof));
    }

    /** A certificate, as PEM, with the names and purposes of an earlier one, for a key that its holder has made. */
    String renew(X509Certificate earlier, PublicKey holder, Duration validity)
            throws IOException, GeneralSecurityException {
        X509CertificateHolder model = new JcaX509CertificateHolder(earlier);
        X509v3CertificateBuilder draft = leaf(model.getSubject(), holder, validity);
        for (ASN1ObjectIdentifier kept : List.of(Extension.extendedKeyUsage, Extension.subjectAlternativeName)) {
            if (model.getExtension(kept) != null) {
                draft.addExtension(model.getExtension(kept));
            }
        }
        return pem(sign(draft, key));
    }

    /** The same, with a new key before it. */
    String renew(X509Certificate earlier, Duration validity) throws IOException, GeneralSecurityException {
        KeyPair keys = KeyPairs.generate();
        return Pem.of(keys.getPrivate()) + renew(earlier, keys.getPublic(), validity);
    }

    public String certificatePem() throws IOException {
        return pem(certificate);
    }

    public String secretPem() throws IOException {
        return pem(new JcaPKCS8Generator(key, null)) + certificatePem();
    }

    /** A new key and its certificate, as PEM, with which a node both accepts and dials. */
    public String issue(long id, String host) throws IOException, GeneralSecurityException {
        return issue(id, List.of(host), VALIDITY);
    }

    /** The same, for a node that is known by several names or addresses. */
    public String issue(long id, List<String> hosts, Duration validity) throws IOException, GeneralSecurityException {
        List<String> names = Stream.concat(hosts.stream(), Stream.of("localhost", "127.0.0.1"))
                .distinct()
                .toList();
        return issue("node-" + id, names, validity, KeyPurposeId.id_kp_serverAuth, KeyPurposeId.id_kp_clientAuth);
    }

    /**
     * A new key and its certificate, as PEM, for the client whose identity is {@code CN=name}. It names a host that
     * cannot exist, so that no peer port takes the common name for a member's host.
     */
    public String issueClient(String name, Duration validity) throws IOException, GeneralSecurityException {
        if (!name.matches("[A-Za-z0-9][A-Za-z0-9._@-]{0,63}") || name.matches("(?i)node-[0-9]+")) {
            throw CliException.usage("'" + name + "' cannot name a client")
                    .advise("Use up to 64 letters, digits and . _ @ -. Names such as node-1 are the members'.");
        }
        return issue(name, List.of(Tls.CLIENT_ONLY_HOST), validity, KeyPurposeId.id_kp_clientAuth);
    }

    private String issue(String commonName, List<String> hosts, Duration validity, KeyPurposeId... purposes)
            throws IOException, GeneralSecurityException {
        KeyPair keys = KeyPairs.generate();
        GeneralName[] names = hosts.stream()
                .map(name -> new GeneralName(isAddress(name) ? GeneralName.iPAddress : GeneralName.dNSName, name))
                .toArray(GeneralName[]::new);
        X509v3CertificateBuilder draft = leaf(name(commonName), keys.getPublic(), validity)
                .addExtension(Extension.extendedKeyUsage, false, new ExtendedKeyUsage(purposes))
                .addExtension(Extension.subjectAlternativeName, false, new GeneralNames(names));
        return pem(new JcaPKCS8Generator(keys.getPrivate(), null)) + pem(sign(draft, key));
    }

    /** It ends no later than the authority, after which most clients would refuse it whatever it said. */
    private X509v3CertificateBuilder leaf(X500Name subject, PublicKey holder, Duration validity)
            throws IOException, GeneralSecurityException {
        Instant now = Instant.now();
        if (hasEnded()) {
            throw CliException.refused("the authority ended at " + ends())
                    .advise("Make another: quorate cert renew --new-authority");
        }
        return draft(certificate.getSubject(), subject, holder, Collections.min(List.of(now.plus(validity), ends())))
                .addExtension(
                        Extension.authorityKeyIdentifier,
                        false,
                        new JcaX509ExtensionUtils().createAuthorityKeyIdentifier(certificate))
                .addExtension(Extension.keyUsage, true, new KeyUsage(KeyUsage.digitalSignature));
    }

    private static boolean isAddress(String host) {
        return NetUtil.isValidIpV4Address(host) || NetUtil.isValidIpV6Address(host);
    }

    private static X500Name name(String commonName) {
        String fitted = commonName.substring(0, Math.min(commonName.length(), 64));
        return new X500NameBuilder().addRDN(BCStyle.CN, fitted).build();
    }

    private static X509v3CertificateBuilder draft(X500Name issuer, X500Name subject, PublicKey holder, Instant end)
            throws IOException, GeneralSecurityException {
        return new JcaX509v3CertificateBuilder(
                        issuer,
                        new BigInteger(127, new SecureRandom()),
                        Date.from(Instant.now().minus(CLOCK_SKEW)),
                        Date.from(end),
                        subject,
                        holder)
                .addExtension(
                        Extension.subjectKeyIdentifier,
                        false,
                        new JcaX509ExtensionUtils().createSubjectKeyIdentifier(holder));
    }

    private static X509CertificateHolder sign(X509v3CertificateBuilder draft, PrivateKey key)
            throws GeneralSecurityException {
        try {
            return draft.build(new JcaContentSignerBuilder("SHA256withECDSA").build(key));
        } catch (OperatorCreationException e) {
            throw new GeneralSecurityException(e);
        }
    }

    private static String pem(Object item) throws IOException {
        StringWriter text = new StringWriter();
        try (JcaPEMWriter writer = new JcaPEMWriter(text)) {
            writer.writeObject(item);
        }
        return text.toString();
    }
}
