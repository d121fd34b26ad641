package io.quorate.agent.recorder;

import io.quorate.agent.api.recording.Vitals;
import io.quorate.security.Credentials;
import io.quorate.security.Keyring;
import io.quorate.security.Security;
import io.quorate.security.Tls;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The certificates that a node presents now, which after a reload need not be those that it started with. */
record Certificates(Security security, @Nullable Keyring agent) {
    List<Vitals.Certificate> current() {
        List<Vitals.Certificate> all = new ArrayList<>();
        if (agent != null) {
            add(all, "agent", agent, List.of(agent.credentials().own()));
        }
        add(all, "client", security.clientTls());
        add(all, "quorum", security.peerTls());
        return all;
    }

    private static void add(List<Vitals.Certificate> all, String use, @Nullable Tls tls) {
        if (tls != null) {
            add(all, use, tls, tls.certificates());
        }
    }

    /** A certificate is of no use once an issuer above it has ended, so one that ends sooner is listed too. */
    private static void add(List<Vitals.Certificate> all, String use, Keyring keys, List<X509Certificate> own) {
        own.forEach(certificate -> all.add(describe(use, certificate)));
        Credentials now = keys.credentials();
        X509Certificate signer = now.signer();
        Stream.concat(now.chain().stream(), Stream.ofNullable(signer))
                .filter(issuer -> issuer.getNotAfter()
                        .toInstant()
                        .isBefore(now.own().getNotAfter().toInstant()))
                .distinct()
                .forEach(issuer -> all.add(describe(use, issuer)));
    }

    private static Vitals.Certificate describe(String use, X509Certificate certificate) {
        return new Vitals.Certificate(
                use,
                certificate.getSubjectX500Principal().getName(),
                certificate.getNotAfter().toInstant().toEpochMilli());
    }
}
