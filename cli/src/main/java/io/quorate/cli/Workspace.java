package io.quorate.cli;

import io.quorate.cli.context.ClientSession;
import io.quorate.cli.context.Target;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;

/** What outlives one command in a shell or a playbook: client sessions and the current znode. */
final class Workspace {
    private final Map<Map<?, ?>, ClientSession> sessions = new HashMap<>();
    private volatile String currentZnode = "/";

    synchronized ClientSession session(Target target) throws IOException, InterruptedException {
        ClientSession session = sessions.get(target.settings());
        if (session == null || !session.alive()) {
            session = ClientSession.open(target);
            sessions.put(target.settings(), session);
        }
        session.awaitConnected();
        return session;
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
