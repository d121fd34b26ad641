package io.quorate.cli.undelete;

import io.quorate.cli.Invocation;
import io.quorate.cli.inspect.source.Opened;
import io.quorate.cli.inspect.source.Reading;
import io.quorate.cli.inspect.source.SessionClients;
import io.quorate.cli.inspect.source.Sources;
import io.quorate.cli.inspect.source.StoreSource;
import io.quorate.cli.output.CliException;
import io.quorate.storage.history.StopPoint;
import io.quorate.tree.DataTree;
import io.quorate.txn.ZnodePath;
import java.io.IOException;
import java.util.Set;

/** A store of {@code backup --follow}. It fetches the log as far back as the search needs, and one base for a point. */
final class StoreHistory implements History {
    private final Invocation invocation;
    private final Sources sources;
    private final String location;
    private final Reading reading;
    private final StoreSource store;

    StoreHistory(Invocation invocation, Sources sources, String location) throws IOException {
        this.invocation = invocation;
        this.sources = sources;
        this.location = location;
        reading = new Reading(invocation.console());
        try {
            store = sources.store(location, invocation, reading);
        } catch (IOException | RuntimeException e) {
            reading.close();
            throw e;
        }
    }

    @Override
    public String name() {
        return location;
    }

    @Override
    public Findings search(ZnodePath top, long floorZxid) throws IOException {
        store.checkEnd();
        Findings found = BackwardSearch.run(top, store.bases(), floorZxid, store::readLog);
        if (found != null) {
            return found;
        }
        String broken = "the log in " + location + " breaks off before its end, so its last deletion is not known";
        if (floorZxid == NO_FLOOR) {
            throw CliException.failed(broken).advise("Give a point with --at. See: quorate inspect verify");
        }
        reading.warn(broken);
        return new DeletionSearch(top, false).finish();
    }

    @Override
    public DataTree treeAt(StopPoint point, ZnodePath top) throws IOException {
        Opened opened = sources.at(location, null, point, invocation, reading);
        return reading.tree(opened.source(), opened.point(), top);
    }

    @Override
    public SessionClients clients(Set<Long> sessions) throws IOException {
        SessionClients clients = SessionClients.of(store.fetchClients());
        clients.load(sessions::contains);
        return clients;
    }

    @Override
    public void close() {
        store.close();
        reading.close();
    }
}
