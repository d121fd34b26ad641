package io.quorate.agent;

import io.quorate.agent.api.Api;
import io.quorate.agent.api.SecretsView;
import io.quorate.agent.http.HttpFailure;
import io.quorate.agent.http.Reply;
import io.quorate.agent.http.Routes;
import io.quorate.agent.http.Tokens;
import io.quorate.security.Credentials;
import io.quorate.security.KeyPairs;
import io.quorate.security.Keyring;
import io.quorate.security.Pem;
import io.quorate.security.Security;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Tells what the node has loaded, which is the evidence for each step of a rotation, and takes those steps. It writes
 * only to the files that zoo.cfg names, and no private key comes or goes.
 */
final class SecretsRoutes {
    private final Map<String, Keyring> ports = new LinkedHashMap<>();
    private final Security security;
    private final Tokens tokens;
    private @Nullable KeyPair newKey;

    SecretsRoutes(Security security, AgentPort agent) {
        this.security = security;
        tokens = agent.tokens();
        Stream.ofNullable(security.clientTls()).forEach(keys -> ports.put(SecretsView.CLIENT, keys));
        Stream.ofNullable(security.peerTls()).forEach(keys -> ports.put(SecretsView.QUORUM, keys));
        Stream.ofNullable(agent.keyring()).forEach(keys -> ports.put(SecretsView.AGENT, keys));
    }

    void addTo(Routes routes) {
        routes.get(SecretsView.PATH, Routes.Access.READ, request -> Reply.json(describe()));
        routes.post(SecretsView.NEW_KEY, request -> Reply.json(newKey()));
        routes.post(SecretsView.INSTALL, request -> Reply.json(install(request.body(SecretsView.Install.class))));
        routes.post(SecretsView.TRUST, request -> Reply.json(trust(request.body(SecretsView.Trust.class))));
        routes.post(SecretsView.DISTRUST, request -> Reply.json(distrust(request.body(SecretsView.Distrust.class))));
    }

    private SecretsView describe() {
        List<SecretsView.Client> clients = Stream.ofNullable(security.clientTls())
                .flatMap(tls -> tls.callers().all().stream())
                .map(caller -> new SecretsView.Client(
                        caller.subject(), caller.issuer(), caller.notAfterMillis(), caller.connections()))
                .toList();
        Tokens.InForce inForce = tokens.inForce();
        return new SecretsView(
                ports.entrySet().stream()
                        .map(port -> describe(port.getKey(), port.getValue()))
                        .toList(),
                clients,
                inForce.tokens().stream()
                        .map(token ->
                                new SecretsView.Token(token.name(), token.role().word()))
                        .toList(),
                inForce.problem());
    }

    private static SecretsView.Port describe(String name, Keyring keys) {
        Credentials now = keys.credentials();
        return new SecretsView.Port(
                name,
                SecretsView.Certificate.of(now.own()),
                now.authorities().stream().map(SecretsRoutes::subject).sorted().toList(),
                keys.needsCertificate(),
                writable(keys.keyFile()) && (now.authorities().isEmpty() || writable(keys.trustFile())),
                keys.problem());
    }

    private synchronized SecretsView.NewKey newKey() throws GeneralSecurityException {
        newKey = KeyPairs.generate();
        return new SecretsView.NewKey(
                Base64.getEncoder().encodeToString(newKey.getPublic().getEncoded()));
    }

    private synchronized SecretsView install(SecretsView.Install order) throws IOException, GeneralSecurityException {
        List<X509Certificate> chain = certificates(order.certificate(), "certificate");
        if (newKey == null || !newKey.getPublic().equals(chain.get(0).getPublicKey())) {
            throw refusal("the certificate is not for the key that this node last made");
        }
        List<Keyring> holders =
                where(now -> SecretsView.Certificate.of(now.own()).serial().equals(order.replaces()));
        if (holders.isEmpty()) {
            throw refusal("no port presents the certificate that this one is to replace");
        }
        List<X509Certificate> anyTrusted = ports.values().stream()
                .flatMap(keys -> keys.credentials().authorities().stream())
                .toList();
        Map<Path, String> files = new LinkedHashMap<>();
        for (Keyring keys : holders) {
            Credentials now = keys.credentials();
            List<X509Certificate> trusted = now.authorities().isEmpty() ? anyTrusted : now.authorities();
            check(new Credentials(chain, trusted), new Credentials(now.chain(), trusted));
            files.put(target(keys.keyFile()), Pem.of(newKey.getPrivate()) + Pem.of(chain));
        }
        newKey = null;
        return write(files);
    }

    private synchronized SecretsView trust(SecretsView.Trust order) throws IOException, GeneralSecurityException {
        X509Certificate added = certificates(order.authority(), "authority").get(0);
        List<Keyring> vouching =
                where(now -> now.authorities().stream().anyMatch(known -> vouches(known, added, order.proof())));
        if (vouching.isEmpty()) {
            throw refusal("no authority that this node trusts has vouched for " + subject(added));
        }
        return changeTrust(
                vouching,
                known -> Stream.concat(known.stream(), Stream.of(added))
                        .distinct()
                        .toList());
    }

    private static boolean vouches(X509Certificate known, X509Certificate added, @Nullable String proof) {
        try {
            return proof != null
                    && KeyPairs.verifies(
                            known.getPublicKey(),
                            SecretsView.Trust.vouchingFor(added),
                            Base64.getDecoder().decode(proof));
        } catch (GeneralSecurityException | IllegalArgumentException notItsSignature) {
            return false;
        }
    }

    private synchronized SecretsView distrust(SecretsView.Distrust order) throws IOException, GeneralSecurityException {
        if (order.authority() == null) {
            throw new HttpFailure(400, "the order needs an authority");
        }
        Predicate<X509Certificate> dropped = known -> subject(known).equals(order.authority());
        return changeTrust(
                where(now -> now.authorities().stream().anyMatch(dropped)),
                known -> known.stream().filter(dropped.negate()).toList());
    }

    private SecretsView changeTrust(List<Keyring> holders, UnaryOperator<List<X509Certificate>> change)
            throws IOException, GeneralSecurityException {
        Map<Path, String> files = new LinkedHashMap<>();
        for (Keyring keys : holders) {
            keys.reload();
            if (keys.problem() != null) {
                throw refusal("its files have been changed by other hands: " + keys.problem());
            }
            Credentials now = keys.credentials();
            Credentials next = new Credentials(now.chain(), change.apply(now.authorities()));
            check(next, now);
            if (next.authorities().isEmpty()) {
                throw refusal("a port would trust nobody");
            }
            if (ports.values().stream().anyMatch(any -> target(keys.trustFile()).equals(any.keyFile()))) {
                throw refusal("a trust store is also a key store");
            }
            files.put(target(keys.trustFile()), Pem.of(next.authorities()));
        }
        return write(files);
    }

    private SecretsView write(Map<Path, String> files) throws IOException {
        for (Map.Entry<Path, String> file : files.entrySet()) {
            Pem.replace(file.getKey(), file.getValue());
        }
        ports.values().forEach(Keyring::reload);
        return describe();
    }

    private List<Keyring> where(Predicate<Credentials> wanted) {
        return ports.values().stream()
                .filter(keys -> wanted.test(keys.credentials()))
                .toList();
    }

    private static void check(Credentials next, Credentials now) {
        try {
            next.checkSucceeds(now);
        } catch (CertificateException e) {
            throw refusal(String.valueOf(e.getMessage()));
        }
    }

    private static Path target(@Nullable Path file) {
        if (file == null || !Pem.replaceable(file)) {
            throw refusal("the node can replace only PEM files that it may write and that it reloads");
        }
        return file;
    }

    private static boolean writable(@Nullable Path file) {
        return file != null && Pem.replaceable(file);
    }

    /** An order is recorded, so one that holds a key is a mistake, whose text the audit log leaves out. */
    private static List<X509Certificate> certificates(@Nullable String pem, String field) {
        try {
            if (pem != null && !pem.contains("PRIVATE KEY")) {
                return Pem.certificates(pem);
            }
        } catch (CertificateException | IllegalArgumentException e) {
            // Reported below.
        }
        throw new HttpFailure(400, "'" + field + "' must be a certificate in PEM, with no key");
    }

    private static String subject(X509Certificate certificate) {
        return certificate.getSubjectX500Principal().getName();
    }

    private static HttpFailure refusal(String reason) {
        return new HttpFailure(Api.REFUSED, reason + ". Nothing was changed");
    }
}
