package io.quorate.security;

import javax.security.sasl.SaslException;

/** What a JAAS section lets this node do: prove who it is, or check others. It decides the SASL mechanism. */
sealed interface Login permits DigestLogin, KerberosLogin {
    /** The service's names in DIGEST-MD5. Kerberos takes them from principals instead. */
    record Service(String protocol, String serverName) {}

    Negotiation accept(Service service) throws SaslException;

    /** {@code principal} is the other end's, as {@code service/host}. */
    Negotiation initiate(Service service, String principal) throws SaslException;
}
