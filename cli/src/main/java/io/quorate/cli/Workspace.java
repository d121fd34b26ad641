package io.quorate.cli;

import io.quorate.cli.context.ClientSession;
import io.quorate.cli.context.Setting;
import io.quorate.cli.context.Target;
import io.quorate.cli.output.CliException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.ZooKeeper;

/** What outlives one command in a shell or a playbook: client sessions and the current znode. */
final class Workspace {
    private final Map<Map<?, ?>, ClientSession> sessions = new ConcurrentHashMap<>();
    private final Map<Map<?, ?>, Target> detours = new ConcurrentHashMap<>();
    private final Map<Map<?, ?>, List<Consumer<ZooKeeper>>> logins = new HashMap<>();
    private volatile String currentZnode = "/";
    private volatile boolean bulk;

    synchronized ClientSession session(Target target) throws IOException, InterruptedException {
        ClientSession session = sessions.get(target.settings());
        if (session == null || !session.alive()) {
            session = ClientSession.open(detours.getOrDefault(target.settings(), target), bulk);
            for (Consumer<ZooKeeper> login : logins.getOrDefault(target.settings(), List.of())) {
                login.accept(session.client());
            }
            sessions.put(target.settings(), session);
        }
        session.awaitConnected();
        return session;
    }

    synchronized void authenticate(Target target, String scheme, byte[] credential)
            throws IOException, InterruptedException {
        Consumer<ZooKeeper> login = client -> client.addAuthInfo(scheme, credential);
        ZooKeeper client = session(target).client();
        login.accept(client);
        try {
            // The client does not wait for the verdict, but the next request does.
            client.exists("/", false);
        } catch (KeeperException e) {
            if (e.code() != KeeperException.Code.NOAUTH) {
                throw CliException.failed("the server rejected the credentials, and ended the session");
            }
        }
        logins.computeIfAbsent(target.settings(), key -> new ArrayList<>()).add(login);
    }

    /** Not synchronised, since a command may be waiting for the very connection that this restores. */
    void offerServers(Target target, String serving) {
        Target detour = target.with(Map.of(Setting.SERVER, serving + target.chroot()));
        if (!Collections.disjoint(detour.servers(), target.servers())) {
            detours.remove(target.settings());
        } else {
            detours.put(target.settings(), detour);
        }
        ClientSession session = sessions.get(target.settings());
        if (session != null && session.alive() && !session.connected()) {
            try {
                session.client().updateServerList(serving);
            } catch (IOException e) {
                // Closing the old socket failed, and it was not connected anyway.
            }
        }
    }

    void expectBulk() {
        bulk = true;
    }

    String currentZnode() {
        return currentZnode;
    }

    void changeZnode(String path) {
        currentZnode = path;
    }

    synchronized void close() {
        for (ClientSession session : sessions.values()) {
            session.close();
        }
        sessions.clear();
    }
}
