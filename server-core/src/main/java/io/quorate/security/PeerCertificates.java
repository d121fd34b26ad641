package io.quorate.security;

import io.quorate.membership.Endpoint;
import io.quorate.membership.Member;
import io.quorate.membership.Quorums;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.stream.Stream;

/**
 * Holds the certificates of callers on the peer ports against the member list. A member's name is proof enough
 * wherever it calls from, so it needs neither a reverse record nor a forward one that has caught up with a move.
 */
public final class PeerCertificates {
    private final long ownId;
    private volatile Quorums members;
    private final boolean checksNames;

    PeerCertificates(long ownId, Quorums members, boolean checksNames) {
        this.ownId = ownId;
        this.members = members;
        this.checksNames = checksNames;
    }

    public void follow(Quorums now) {
        members = now;
    }

    /** Those of the active members, and of a change that is under way. */
    public List<String> hosts() {
        return endpoints().map(Endpoint::host).toList();
    }

    /** Those at which the members dial this node. */
    List<String> ownHosts() {
        return addressesOf(ownId).stream().map(Endpoint::host).toList();
    }

    /**
     * Whether the certificate is a member's. A wildcard may be held by far more than the cluster, so it counts only if
     * this node goes by the same one.
     */
    boolean isMembers(CertificateNames caller, List<CertificateNames> own) {
        CertificateNames telling = caller.keeping(name -> !name.startsWith("*")
                || own.stream().flatMap(names -> names.hosts().stream()).anyMatch(name::equalsIgnoreCase));
        return caller.alternative() && namesAny(telling, endpoints());
    }

    /**
     * Refuses one member's certificate under another's id. A certificate that names no member may claim any: a node
     * that missed a replacement must still hear from the id's new holder.
     */
    public void checkClaim(X509Certificate certificate, long id) throws CertificateException {
        CertificateNames names = CertificateNames.of(certificate);
        List<Endpoint> claimed = addressesOf(id);
        if (checksNames
                && !claimed.isEmpty()
                && claimed.stream().noneMatch(address -> names.cover(address.host()))
                && namesAny(names.keeping(name -> !name.startsWith("*")), endpoints())) {
            throw new CertificateException("the certificate is for " + names + ", which is another member, not for "
                    + claimed.get(0).host() + ", the host of server." + id + " that the caller claims to be");
        }
    }

    /** Every node's certificate may name the loopback address, so that tells none apart. */
    private static boolean namesAny(CertificateNames names, Stream<Endpoint> addresses) {
        return addresses.anyMatch(address -> !address.loopback() && names.cover(address.host()));
    }

    private Stream<Endpoint> endpoints() {
        return lines().flatMap(PeerCertificates::addresses);
    }

    private List<Endpoint> addressesOf(long id) {
        return lines().filter(line -> line.id() == id)
                .flatMap(PeerCertificates::addresses)
                .toList();
    }

    private static Stream<Endpoint> addresses(Member line) {
        return line.quorum().stream();
    }

    private Stream<Member> lines() {
        Quorums now = members;
        return Stream.concat(Stream.of(now.active()), Stream.ofNullable(now.pending()))
                .flatMap(list -> list.members().values().stream());
    }
}
