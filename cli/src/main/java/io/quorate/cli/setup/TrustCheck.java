package io.quorate.cli.setup;

import io.quorate.agent.api.SecretsView;
import io.quorate.cli.output.CliException;
import io.quorate.cli.output.Text;
import io.quorate.security.Pem;
import java.security.cert.CertificateException;
import java.util.List;

/**
 * Holds a new node's certificate and authorities against a member's, which may have been replaced since the operator's
 * folder was written, or from another copy of it.
 *
 * @param issuer of the new node's certificate
 * @param trusted the subjects of the authorities that it would trust
 */
record TrustCheck(String issuer, List<String> trusted) {
    static TrustCheck of(String nodePem, String caPem) throws CertificateException {
        return new TrustCheck(
                Pem.certificates(nodePem).get(0).getIssuerX500Principal().getName(),
                Pem.certificates(caPem).stream()
                        .map(authority -> authority.getSubjectX500Principal().getName())
                        .toList());
    }

    /** Refuses unless the two would take each other, and the new node no one whom the member would not. */
    void against(long member, SecretsView.Port port) {
        String theirs = "node " + member + "'s " + port.name() + " port";
        List<String> dropped = trusted.stream()
                .filter(authority -> !port.trusts().contains(authority))
                .toList();
        String fault = null;
        if (!port.trusts().contains(issuer)) {
            fault = theirs + " does not trust the authority here, " + issuer;
        } else if (!dropped.isEmpty()) {
            fault = "the new node would trust " + Text.list(dropped) + ", which " + theirs + " does not";
        } else if (!trusted.contains(port.presents().issuer())) {
            fault = "the new node would not trust the certificate of " + theirs;
        }
        if (fault != null) {
            throw CliException.refused(fault + ". Nothing was changed.")
                    .advise("Run this where 'quorate cert renew' was last run, and let that command finish first."
                            + " See: quorate cert status");
        }
    }
}
