package io.quorate.security;

import java.security.PrivilegedActionException;
import java.security.PrivilegedExceptionAction;
import java.util.Map;
import javax.security.auth.Subject;
import javax.security.auth.callback.Callback;
import javax.security.auth.callback.CallbackHandler;
import javax.security.auth.callback.NameCallback;
import javax.security.auth.callback.PasswordCallback;
import javax.security.sasl.AuthorizeCallback;
import javax.security.sasl.RealmCallback;
import javax.security.sasl.Sasl;
import javax.security.sasl.SaslClient;
import javax.security.sasl.SaslException;
import javax.security.sasl.SaslServer;
import org.jspecify.annotations.Nullable;

/** The JDK's SASL mechanisms as {@link Negotiation}s. */
final class Negotiations {
    private Negotiations() {}

    /** {@code passwords} are by user name. */
    static Negotiation accepting(
            String mechanism, String protocol, String host, Subject subject, Map<String, String> passwords)
            throws SaslException {
        SaslServer server =
                as(subject, () -> Sasl.createSaslServer(mechanism, protocol, host, null, callbacks(passwords)));
        return new Negotiation() {
            @Override
            public byte @Nullable [] step(byte[] token) throws SaslException {
                return as(subject, () -> server.evaluateResponse(token));
            }

            @Override
            public boolean complete() {
                return server.isComplete();
            }

            @Override
            public String principal() {
                return server.getAuthorizationID();
            }
        };
    }

    static Negotiation initiating(
            String mechanism, String protocol, String host, Subject subject, String user, Map<String, String> passwords)
            throws SaslException {
        String[] mechanisms = {mechanism};
        SaslClient client =
                as(subject, () -> Sasl.createSaslClient(mechanisms, user, protocol, host, null, callbacks(passwords)));
        return new Negotiation() {
            private boolean begun;

            @Override
            public byte @Nullable [] step(byte[] token) throws SaslException {
                boolean waitsForChallenge = !begun && !client.hasInitialResponse();
                begun = true;
                return waitsForChallenge ? token : as(subject, () -> client.evaluateChallenge(token));
            }

            @Override
            public boolean complete() {
                return client.isComplete();
            }

            @Override
            public String principal() {
                return protocol + "/" + host;
            }
        };
    }

    private static CallbackHandler callbacks(Map<String, String> passwords) {
        return callbacks -> {
            String password = null;
            for (Callback callback : callbacks) {
                if (callback instanceof RealmCallback realm) {
                    realm.setText(realm.getDefaultText());
                } else if (callback instanceof NameCallback name) {
                    name.setName(name.getDefaultName());
                    password = passwords.get(name.getDefaultName());
                } else if (callback instanceof PasswordCallback secret && password != null) {
                    secret.setPassword(password.toCharArray());
                } else if (callback instanceof AuthorizeCallback authorize) {
                    authorize.setAuthorized(true);
                    authorize.setAuthorizedID(authorize.getAuthenticationID());
                }
            }
        };
    }

    /** The JDK's parsers also meet a bad token with unchecked exceptions. */
    private static <T> T as(Subject subject, PrivilegedExceptionAction<T> action) throws SaslException {
        try {
            return Subject.doAs(subject, action);
        } catch (PrivilegedActionException | RuntimeException e) {
            Throwable cause = e;
            while (cause.getCause() != null) {
                cause = cause.getCause();
            }
            throw new SaslException(String.valueOf(cause.getMessage()), e);
        }
    }
}
