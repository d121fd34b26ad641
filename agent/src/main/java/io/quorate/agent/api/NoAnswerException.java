package io.quorate.agent.api;

import java.io.EOFException;
import java.io.IOException;
import java.net.ConnectException;
import java.net.NoRouteToHostException;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.security.cert.CertPathBuilderException;
import java.security.cert.CertPathValidatorException;
import java.security.cert.CertPathValidatorException.BasicReason;
import java.security.cert.PKIXReason;
import java.util.Objects;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** A node gave no usable answer. The {@link Contact} is for decisions, and the message is for people. */
public final class NoAnswerException extends IOException {
    private final Contact contact;

    public NoAnswerException(Contact contact) {
        this(contact, contact.words(), null);
    }

    public NoAnswerException(Contact contact, String message, @Nullable Throwable cause) {
        super(message, cause);
        this.contact = contact;
    }

    /** Classifies a failure of the network by its type. */
    public static NoAnswerException of(IOException failure) {
        if (failure instanceof NoAnswerException classified) {
            return classified;
        }
        Contact contact = classify(failure);
        return new NoAnswerException(
                contact,
                switch (contact) {
                    case TLS_FAILED -> contact.words() + ": " + whyTlsFailed(failure);
                    case RESET, UNREADABLE -> Objects.requireNonNullElse(failure.getMessage(), contact.words());
                    default -> contact.words();
                },
                failure);
    }

    private static @Nullable String whyTlsFailed(IOException failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof CertPathBuilderException
                    || (cause instanceof CertPathValidatorException invalid
                            && (invalid.getReason() == PKIXReason.NO_TRUST_ANCHOR
                                    || invalid.getReason() == BasicReason.INVALID_SIGNATURE))) {
                return "its certificate is not from a trusted authority; check --ca-file or, between nodes, the trust store";
            }
        }
        return failure.getMessage();
    }

    private static Contact classify(IOException failure) {
        if (failure instanceof SocketTimeoutException) {
            return Contact.TIMED_OUT;
        }
        if (failure instanceof UnknownHostException) {
            return Contact.UNRESOLVED;
        }
        if (failure instanceof ConnectException) {
            return Contact.REFUSED;
        }
        if (failure instanceof NoRouteToHostException) {
            return Contact.NO_ROUTE;
        }
        if (failure instanceof SSLException) {
            return Contact.TLS_FAILED;
        }
        if (failure instanceof EOFException) {
            return Contact.TURNED_AWAY;
        }
        return failure instanceof SocketException ? Contact.RESET : Contact.UNREADABLE;
    }

    public Contact contact() {
        return contact;
    }

    @Override
    public String getMessage() {
        return String.valueOf(super.getMessage());
    }
}
