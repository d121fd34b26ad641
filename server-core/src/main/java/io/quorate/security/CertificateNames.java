package io.quorate.security;

import io.netty.util.NetUtil;
import java.security.cert.CertificateParsingException;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import javax.naming.InvalidNameException;
import javax.naming.ldap.LdapName;
import javax.naming.ldap.Rdn;

/**
 * The hosts that a certificate is for: its alternative names, or its common name if it has none.
 *
 * @param alternative whether they are alternative names. A common name may as well be a person's or a program's
 */
public record CertificateNames(List<String> hosts, boolean alternative) {
    private static final int DNS_NAME = 2;
    private static final int IP_ADDRESS = 7;

    public static CertificateNames of(X509Certificate certificate) throws CertificateParsingException {
        List<String> hosts = new ArrayList<>();
        Collection<List<?>> alternatives = certificate.getSubjectAlternativeNames();
        if (alternatives != null) {
            for (List<?> name : alternatives) {
                if (name.get(0).equals(DNS_NAME) || name.get(0).equals(IP_ADDRESS)) {
                    hosts.add((String) name.get(1));
                }
            }
        }
        return new CertificateNames(hosts.isEmpty() ? commonName(certificate) : hosts, !hosts.isEmpty());
    }

    CertificateNames keeping(Predicate<String> kept) {
        return new CertificateNames(hosts.stream().filter(kept).toList(), alternative);
    }

    /** A wildcard stands for the whole first label, and never for part of an address. */
    public boolean cover(String host) {
        byte[] address = NetUtil.createByteArrayFromIpAddressString(host);
        if (address != null) {
            return hosts.stream()
                    .anyMatch(named -> Arrays.equals(address, NetUtil.createByteArrayFromIpAddressString(named)));
        }
        String name = host.toLowerCase(Locale.ROOT).replaceFirst("\\.$", "");
        String wildcard = name.replaceFirst("^[^.]+(?=\\.[^.]+\\.)", "*");
        return hosts.stream().anyMatch(named -> named.equalsIgnoreCase(name) || named.equalsIgnoreCase(wildcard));
    }

    private static List<String> commonName(X509Certificate certificate) throws CertificateParsingException {
        try {
            List<String> last = List.of();
            for (Rdn part : new LdapName(certificate.getSubjectX500Principal().getName()).getRdns()) {
                if (part.getType().equalsIgnoreCase("CN")) {
                    last = List.of(part.getValue().toString());
                }
            }
            return last;
        } catch (InvalidNameException e) {
            throw new CertificateParsingException(e);
        }
    }

    @Override
    public String toString() {
        return hosts.toString();
    }
}
