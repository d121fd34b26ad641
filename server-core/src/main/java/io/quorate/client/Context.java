package io.quorate.client;

import io.quorate.host.Loop;
import io.quorate.replica.Upstream;
import io.quorate.tree.DataTree;

/** What the parts of the client service share. */
final class Context {
    final ClientSettings settings;
    final Loop loop;
    final Upstream upstream;
    final Authenticator authenticator;
    final SessionPasswords passwords;
    final Words words;
    final Events events;
    final Connections connections;
    final WriteBudget writeBudget;
    final BufferBudget bufferBudget;
    final WatchTable watches;
    final SessionIds sessionIds;
    final Sweeper sweeper;
    final LocalSessions localSessions = new LocalSessions();
    final Syncs syncs = new Syncs();
    final Availability availability;

    DataTree tree;
    Traffic traffic = new Traffic();

    Context(
            ClientSettings settings,
            DataTree tree,
            Upstream upstream,
            Loop loop,
            Authenticator authenticator,
            SessionPasswords passwords,
            Words words,
            ClientListener listener) {
        this.settings = settings;
        this.tree = tree;
        this.upstream = upstream;
        this.loop = loop;
        this.authenticator = authenticator;
        this.passwords = passwords;
        this.words = words;
        events = new Events(listener);
        connections = new Connections(settings);
        writeBudget = new WriteBudget(loop);
        bufferBudget = new BufferBudget(loop, connections, settings.bufferBytes());
        watches = new WatchTable(connections, settings.watchBytes());
        sessionIds = new SessionIds(settings.serverId(), loop.wallMillis());
        availability = new Availability(settings, loop);
        sweeper = new Sweeper(this);
    }
}
