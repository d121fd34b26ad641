package io.quorate.agent;

import io.quorate.agent.api.ApacheView;
import io.quorate.agent.api.NodeView;
import io.quorate.agent.http.Reply;
import io.quorate.agent.http.Routes;
import io.quorate.agent.monitor.Monitor;
import io.quorate.config.NodeConfig;
import io.quorate.security.CertificateNames;
import io.quorate.security.Tls;
import java.io.IOException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.cert.CertificateParsingException;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeoutException;

/** Says how Apache would fare here. It looks the members up on this host, since the operator's may resolve otherwise. */
final class ApacheRoute {
    private final Monitor monitor;

    ApacheRoute(Monitor monitor) {
        this.monitor = monitor;
    }

    void addTo(Routes routes) {
        routes.get(ApacheView.PATH, Routes.Access.READ, request -> Reply.json(look()));
    }

    private ApacheView look() throws IOException, InterruptedException, TimeoutException {
        NodeConfig running = monitor.server().config();
        Startup.Verdict files = Startup.check(running.file(), System.getenv());
        NodeConfig next = files.config();
        // A setting that only Apache has may be the very reason for going back.
        ApacheStart start = ApacheStart.of(next == null ? running : next);
        List<String> obstacles = new ArrayList<>(start.obstacles());
        if (files.refusal() != null && !NextStart.asksForWhatOnlyApacheHas(running.file())) {
            obstacles.add("its files are faulty: " + files.refusal().getMessage());
        }
        Path folder = running.file().toAbsolutePath().resolveSibling(".").normalize();
        if (running.reconfigEnabled() && !running.standalone() && !Files.isWritable(folder)) {
            obstacles.add("with reconfigEnabled, Apache keeps the members in " + folder + ". Let its user write there");
        }
        ApacheView.NameChecks checks = start.nameChecks();
        NodeView view = monitor.view();
        List<ApacheView.Peer> peers = view.members().stream()
                .filter(peer -> checks != null && peer.id() != view.id())
                .map(ApacheRoute::lookUp)
                .toList();
        return new ApacheView(obstacles, start.lost(), certificateHosts(), checks, peers);
    }

    private List<String> certificateHosts() throws IOException {
        Tls tls = monitor.server().security().peerTls();
        List<String> hosts = new ArrayList<>();
        for (X509Certificate certificate : tls == null ? List.<X509Certificate>of() : tls.certificates()) {
            try {
                hosts.addAll(CertificateNames.of(certificate).hosts());
            } catch (CertificateParsingException e) {
                throw new IOException("the names in its certificate cannot be read", e);
            }
        }
        return hosts;
    }

    private static ApacheView.Peer lookUp(NodeView.Peer peer) {
        try {
            String named = InetAddress.getByName(peer.host()).getHostAddress();
            // Calls between loopback addresses all come from the first.
            InetAddress address = InetAddress.getByName(named.startsWith("127.") ? "127.0.0.1" : named);
            return new ApacheView.Peer(peer.id(), peer.host(), address.getHostAddress(), address.getHostName());
        } catch (UnknownHostException e) {
            return new ApacheView.Peer(peer.id(), peer.host(), null, null);
        }
    }
}
