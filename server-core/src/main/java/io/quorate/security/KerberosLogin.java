package io.quorate.security;

import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import javax.security.auth.Subject;
import javax.security.auth.callback.UnsupportedCallbackException;
import javax.security.auth.kerberos.KerberosPrincipal;
import javax.security.auth.kerberos.KerberosTicket;
import javax.security.auth.login.Configuration;
import javax.security.auth.login.LoginContext;
import javax.security.auth.login.LoginException;
import javax.security.sasl.SaslException;

/** GSSAPI. Accepting needs only the keytab. Initiating logs in again whenever the ticket is about to expire. */
final class KerberosLogin implements Login {
    private static final String MECHANISM = "GSSAPI";
    private static final Duration RENEWAL_MARGIN = Duration.ofMinutes(1);

    private final Configuration file;
    private final String section;
    private volatile Subject subject;

    KerberosLogin(Configuration file, String section) throws LoginException {
        this.file = file;
        this.section = section;
        subject = logIn();
    }

    @Override
    public Negotiation accept(Service service) throws SaslException {
        Subject own = subject;
        KerberosName name = KerberosName.parse(ownPrincipal(own));
        return Negotiations.accepting(MECHANISM, name.service(), hostOf(name), own, Map.of());
    }

    @Override
    public Negotiation initiate(Service service, String principal) throws SaslException {
        Subject own = withTicket();
        KerberosName other = KerberosName.parse(principal);
        return Negotiations.initiating(MECHANISM, other.service(), hostOf(other), own, ownPrincipal(own), Map.of());
    }

    private synchronized Subject withTicket() throws SaslException {
        Instant soon = Instant.now().plus(RENEWAL_MARGIN);
        if (subject.getPrivateCredentials(KerberosTicket.class).stream()
                .noneMatch(ticket -> !ticket.isDestroyed()
                        && ticket.getServer().getName().startsWith("krbtgt/")
                        && ticket.getEndTime().toInstant().isAfter(soon))) {
            try {
                subject = logIn();
            } catch (LoginException e) {
                throw new SaslException("the Kerberos login of section '" + section + "' failed: " + e.getMessage(), e);
            }
        }
        return subject;
    }

    private Subject logIn() throws LoginException {
        LoginContext context = new LoginContext(
                section,
                null,
                prompts -> {
                    throw new UnsupportedCallbackException(prompts[0], "check its keyTab and principal");
                },
                file);
        context.login();
        if (context.getSubject().getPrincipals(KerberosPrincipal.class).isEmpty()) {
            throw new LoginException("it gave no Kerberos principal");
        }
        return context.getSubject();
    }

    private static String ownPrincipal(Subject subject) {
        return subject.getPrincipals(KerberosPrincipal.class).iterator().next().getName();
    }

    private static String hostOf(KerberosName name) throws SaslException {
        if (name.host() == null) {
            throw new SaslException("the principal " + name.service() + " needs the form service/host");
        }
        return name.host();
    }
}
