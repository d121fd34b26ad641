package io.quorate.config;

import io.quorate.membership.Endpoint;
import io.quorate.membership.MembershipException;
import org.jspecify.annotations.Nullable;

/** Reads listening addresses, which zoo.cfg gives as a port key and a host key. */
final class Ports {
    private Ports() {}

    static int number(Settings settings, String key, int fallback) {
        return settings.integer(key, fallback, 0, 65_535);
    }

    static Endpoint endpoint(Settings settings, String hostKey, int port) {
        String host = settings.get(hostKey, Endpoint.ANY_HOST);
        try {
            return Endpoint.parse((host.contains(":") && !host.startsWith("[") ? "[" + host + "]" : host) + ":" + port);
        } catch (MembershipException e) {
            throw settings.error(hostKey, Settings.shown(String.valueOf(e.getMessage())));
        }
    }

    /** The pair {@code portKey} and {@code portKey + "Address"}; null if the port is absent or 0. */
    static @Nullable Endpoint optional(Settings settings, String portKey) {
        int port = number(settings, portKey, 0);
        if (port == 0 && settings.get(portKey + "Address") != null) {
            throw settings.error(portKey + "Address", "it needs " + portKey);
        }
        return port == 0 ? null : endpoint(settings, portKey + "Address", port);
    }
}
