package io.quorate.agent.http;

import io.quorate.membership.Endpoint;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;

/** Asks the open routes of another member's agent, in plaintext and with no proxy or redirect. */
public final class PeerAgent {
    private PeerAgent() {}

    /** The start of the reply. An error status is an exception. */
    public static byte[] get(Endpoint agent, String path, int timeoutMillis, int maxBytes) throws IOException {
        HttpURLConnection connection =
                (HttpURLConnection) URI.create("http://" + agent + path).toURL().openConnection(Proxy.NO_PROXY);
        connection.setInstanceFollowRedirects(false);
        connection.setConnectTimeout(timeoutMillis);
        connection.setReadTimeout(timeoutMillis);
        try (InputStream body = connection.getInputStream()) {
            return body.readNBytes(maxBytes);
        } finally {
            connection.disconnect();
        }
    }
}
