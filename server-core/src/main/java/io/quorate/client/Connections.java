package io.quorate.client;

import com.carrotsearch.hppc.LongObjectHashMap;
import io.quorate.client.ClientListener.Refusal;
import java.net.InetAddress;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Which connections there are, and which of them speaks for each session. */
final class Connections {
    private final ClientSettings settings;
    private final Set<Connection> open = new LinkedHashSet<>();
    private final Map<InetAddress, Integer> countByAddress = new HashMap<>();
    private final LongObjectHashMap<Connection> bySession = new LongObjectHashMap<>();

    /** Closed, but they keep their session until their writes are settled: a successor may use the same cxids. */
    private final Set<Connection> lingering = new LinkedHashSet<>();

    Connections(ClientSettings settings) {
        this.settings = settings;
    }

    /** Returns null, or the limit that leaves no room for the connection. */
    @Nullable
    Refusal add(Connection connection) {
        InetAddress address = connection.address().getAddress();
        if (settings.maxConnections() > 0 && open.size() >= settings.maxConnections()) {
            return Refusal.TOO_MANY_CONNECTIONS;
        }
        int perAddress = settings.maxConnectionsPerAddress();
        if (perAddress > 0 && countByAddress.getOrDefault(address, 0) >= perAddress) {
            return Refusal.TOO_MANY_FROM_ADDRESS;
        }
        countByAddress.merge(address, 1, Integer::sum);
        open.add(connection);
        return null;
    }

    void remove(Connection connection) {
        if (open.remove(connection)) {
            countByAddress.computeIfPresent(
                    connection.address().getAddress(), (address, count) -> count == 1 ? null : count - 1);
        }
    }

    void bind(Connection connection) {
        bySession.put(connection.session, connection);
    }

    void linger(Connection connection) {
        lingering.add(connection);
    }

    void unbind(Connection connection) {
        lingering.remove(connection);
        if (bySession.get(connection.session) == connection) {
            bySession.remove(connection.session);
        }
    }

    @Nullable
    Connection ofSession(long session) {
        return bySession.get(session);
    }

    int size() {
        return open.size();
    }

    /** A copy, oldest first. */
    List<Connection> all() {
        return List.copyOf(open);
    }

    /** A copy, oldest first. */
    List<Connection> lingering() {
        return List.copyOf(lingering);
    }
}
