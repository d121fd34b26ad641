package io.quorate.security;

import io.quorate.config.Settings;
import java.util.Collection;
import java.util.Locale;
import javax.security.sasl.SaslException;
import org.jspecify.annotations.Nullable;

/** SASL between members. Starting a negotiation may wait, as its steps may. */
public final class PeerSasl {
    private static final String ENABLED = "quorum.auth.enableSasl";
    private static final String DIALLER_PROVES = "quorum.auth.learnerRequireSasl";
    private static final String LISTENER_INSISTS = "quorum.auth.serverRequireSasl";
    private static final Login.Service SERVICE = new Login.Service("zookeeper-quorum", "zk-quorum-sasl-md5");

    private final Login listener;
    private final Login dialler;
    private final String servicePrincipal;
    private final boolean proves;
    private final boolean insists;

    private PeerSasl(Settings settings, Jaas jaas) {
        listener = jaas.login(settings.get("quorum.auth.server.saslLoginContext", "QuorumServer"), ENABLED);
        dialler = jaas.login(settings.get("quorum.auth.learner.saslLoginContext", "QuorumLearner"), ENABLED);
        servicePrincipal = settings.get("quorum.auth.kerberos.servicePrincipal", "zkquorum/localhost");
        proves = settings.flag(DIALLER_PROVES, false);
        insists = settings.flag(LISTENER_INSISTS, false);
        try {
            accept();
            if (proves) {
                initiate("localhost");
            }
        } catch (SaslException e) {
            throw settings.error(ENABLED, "the JAAS sections for peers are unusable: " + e.getMessage());
        }
    }

    /** Null if it is off. */
    static @Nullable PeerSasl read(Settings settings, Jaas jaas) {
        needs(settings, LISTENER_INSISTS, DIALLER_PROVES);
        needs(settings, DIALLER_PROVES, ENABLED);
        return settings.flag(ENABLED, false) ? new PeerSasl(settings, jaas) : null;
    }

    private static void needs(Settings settings, String key, String other) {
        if (settings.flag(key, false) && !settings.flag(other, false)) {
            throw settings.error(key, "it needs " + other + "=true");
        }
    }

    /** Whether this node authenticates when it dials. */
    public boolean proves() {
        return proves;
    }

    /** Whether callers that do not try to authenticate are refused. */
    public boolean insists() {
        return insists;
    }

    public Negotiation accept() throws SaslException {
        return listener.accept(SERVICE);
    }

    public Negotiation initiate(String host) throws SaslException {
        return dialler.initiate(SERVICE, servicePrincipal.replace("/_HOST", "/" + host.toLowerCase(Locale.ROOT)));
    }

    /** Anyone in a realm can get a ticket, so a Kerberos principal must be a service on a member's host. */
    public boolean admits(String principal, Collection<String> memberHosts) {
        String host = KerberosName.parse(principal).host();
        return listener instanceof DigestLogin
                || memberHosts.stream().anyMatch(member -> member.equalsIgnoreCase(host));
    }
}
