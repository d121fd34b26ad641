package io.quorate.cli.cluster;

import io.quorate.cli.output.Text;
import io.quorate.membership.Endpoint;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.time.Duration;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLSocketFactory;
import org.jspecify.annotations.Nullable;

/** HTTP to one address, with no proxy, redirect or repeated POST: a token or an order goes there alone, and once. */
final class Http {
    private static final int CONNECT_TIMEOUT_MILLIS = 5000;

    private final Endpoint address;
    private final @Nullable SSLSocketFactory tls;
    private final @Nullable String token;

    Http(Endpoint address, @Nullable SSLSocketFactory tls, @Nullable String token) {
        this.address = address;
        this.tls = tls;
        this.token = token;
    }

    /** A status, and a body that the receiver closes. */
    record Reply(int status, InputStream body, long length) {
        byte[] readAtMost(int maxBytes) throws IOException {
            try (InputStream in = body) {
                ByteArrayOutputStream all = new ByteArrayOutputStream();
                byte[] chunk = new byte[16 * 1024];
                for (int count = 0; count >= 0; count = in.read(chunk)) {
                    all.write(chunk, 0, count);
                    if (Math.max(all.size(), length) > maxBytes) {
                        throw new IOException("the reply is longer than " + Text.bytes(maxBytes));
                    }
                    if (Thread.currentThread().isInterrupted()) {
                        throw new InterruptedIOException();
                    }
                }
                if (all.size() < length) {
                    throw new IOException("the reply was cut short");
                }
                return all.toByteArray();
            }
        }
    }

    /** A GET, or a POST if there is a body. */
    Reply send(String path, byte @Nullable [] json, Duration silence) throws IOException {
        URI uri = URI.create((tls == null ? "http://" : "https://") + address + path);
        HttpURLConnection connection = (HttpURLConnection) uri.toURL().openConnection(Proxy.NO_PROXY);
        if (tls != null && connection instanceof HttpsURLConnection secure) {
            secure.setSSLSocketFactory(tls);
        }
        connection.setInstanceFollowRedirects(false);
        connection.setConnectTimeout(CONNECT_TIMEOUT_MILLIS);
        connection.setReadTimeout((int) Math.min(Math.max(1, silence.toMillis()), Integer.MAX_VALUE));
        connection.setRequestProperty("Connection", "close");
        if (token != null) {
            connection.setRequestProperty("Authorization", "Bearer " + token);
        }
        if (json != null) {
            connection.setRequestProperty("Content-Type", "application/json");
            connection.setDoOutput(true);
            connection.setFixedLengthStreamingMode(json.length);
            try (OutputStream out = connection.getOutputStream()) {
                out.write(json);
            }
        }
        int status = connection.getResponseCode();
        InputStream body = status >= HttpURLConnection.HTTP_BAD_REQUEST
                ? connection.getErrorStream()
                : connection.getInputStream();
        return body == null
                ? new Reply(status, InputStream.nullInputStream(), 0)
                : new Reply(status, body, connection.getContentLengthLong());
    }
}
