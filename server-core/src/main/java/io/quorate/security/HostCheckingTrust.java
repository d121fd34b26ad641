package io.quorate.security;

import io.netty.handler.ssl.ClientAuth;
import java.net.InetAddress;
import java.net.Socket;
import java.net.UnknownHostException;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.X509ExtendedTrustManager;
import org.jspecify.annotations.Nullable;

/**
 * Checks the chain, and then that the certificate names the other end: by its address, by the name that was dialled,
 * or by the name that its address leads back to. The JDK's own check can try only one of these. A caller on a peer
 * port may also be known by the member list. It may look names up, so it must run off the replica thread.
 */
final class HostCheckingTrust extends X509ExtendedTrustManager {
    private final X509ExtendedTrustManager chains;
    private final boolean asksCallers;
    private final boolean checksServers;
    private final boolean checksClients;
    private final boolean reverseLookup;
    private final @Nullable PeerCertificates peers;
    private final List<CertificateNames> own = new ArrayList<>();

    /**
     * For one family of keys.
     *
     * @param peers null unless callers are nodes
     * @param ownCertificates those that this node goes by
     */
    HostCheckingTrust(
            X509ExtendedTrustManager chains,
            TlsKeys keys,
            @Nullable PeerCertificates peers,
            List<X509Certificate> ownCertificates)
            throws CertificateException {
        this.chains = chains;
        this.peers = peers;
        asksCallers = keys.clientAuth() != ClientAuth.NONE;
        checksServers = keys.flag("hostnameVerification", true);
        checksClients = checksServers && keys.flag("clientHostnameVerification", keys.peers());
        reverseLookup = keys.flag("allowReverseDnsLookup", keys.peers());
        for (X509Certificate certificate : ownCertificates) {
            own.add(CertificateNames.of(certificate));
        }
    }

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String type, SSLEngine engine) throws CertificateException {
        chains.checkClientTrusted(chain, type, engine);
        if (peers != null && admitsAsNode(peers, chain[0], engine.getPeerHost())) {
            return;
        }
        if (checksClients) {
            checkHost(chain[0], engine.getPeerHost());
        }
    }

    /** A member, or a joiner that calls from where one of its names leads. */
    private boolean admitsAsNode(PeerCertificates members, X509Certificate certificate, String address)
            throws CertificateException {
        CertificateNames names = CertificateNames.of(certificate);
        if (!Purpose.SERVER.isServedBy(certificate)) {
            // One authority often serves clients too, and a client may be called as a host is.
            if (!names.alternative() || names.cover(Tls.CLIENT_ONLY_HOST)) {
                throw new CertificateException("the certificate of " + names + " is a client's, not a node's");
            }
            return false;
        }
        return !checksClients
                || names.cover(address)
                || members.isMembers(names, own)
                || Stream.concat(members.hosts().stream().filter(names::cover), names.hosts().stream())
                        .distinct()
                        .anyMatch(name -> !name.startsWith("*") && leadsTo(name, address));
    }

    private static boolean leadsTo(String name, String address) {
        try {
            return List.of(InetAddress.getAllByName(name)).contains(InetAddress.getByName(address));
        } catch (UnknownHostException notYet) {
            return false;
        }
    }

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String type, SSLEngine engine) throws CertificateException {
        chains.checkServerTrusted(chain, type, engine);
        if (checksServers) {
            checkHost(chain[0], engine.getPeerHost());
        }
    }

    /** Throws if members with this node's settings, who took {@code old} from it, would refuse {@code next}. */
    void checkPeersWouldTake(X509Certificate old, X509Certificate next) throws CertificateException {
        if (peers == null) {
            return;
        }
        if (asksCallers) {
            Purpose.CLIENT.checkKept(old, next);
        }
        for (String host : peers.ownHosts()) {
            if (checksServers && isFor(old, host)) {
                checkHost(next, host);
            }
        }
    }

    private boolean isFor(X509Certificate certificate, String host) {
        try {
            checkHost(certificate, host);
            return true;
        } catch (CertificateException e) {
            return false;
        }
    }

    private void checkHost(X509Certificate certificate, String host) throws CertificateException {
        CertificateNames names = CertificateNames.of(certificate);
        if (names.cover(host)) {
            return;
        }
        try {
            InetAddress address = InetAddress.getByName(host);
            // The JDK gives the name only if it resolves to the address again.
            if (names.cover(address.getHostAddress())
                    || (reverseLookup && names.cover(address.getCanonicalHostName()))) {
                return;
            }
        } catch (UnknownHostException e) {
            throw new CertificateException("the certificate is for " + names + ", and " + host + " does not resolve");
        }
        throw new CertificateException("the certificate is for " + names + ", not for " + host);
    }

    @Override
    public X509Certificate[] getAcceptedIssuers() {
        return chains.getAcceptedIssuers();
    }

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String type, Socket socket) throws CertificateException {
        throw onlyEngines();
    }

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String type, Socket socket) throws CertificateException {
        chains.checkServerTrusted(chain, type, socket);
        if (checksServers) {
            checkHost(chain[0], ((SSLSocket) socket).getHandshakeSession().getPeerHost());
        }
    }

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String type) throws CertificateException {
        throw onlyEngines();
    }

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String type) throws CertificateException {
        throw onlyEngines();
    }

    private static CertificateException onlyEngines() {
        return new CertificateException("only an SSLEngine says whose certificate it is");
    }
}
