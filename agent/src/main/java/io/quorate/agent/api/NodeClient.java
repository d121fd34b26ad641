package io.quorate.agent.api;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.quorate.membership.Endpoint;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.net.URI;
import java.time.Duration;
import java.util.function.Supplier;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.SSLSocketFactory;
import org.jspecify.annotations.Nullable;

/**
 * The one way to talk to a node: four-letter words on a client port, and HTTP to an agent or an AdminServer, in plaintext
 * or over TLS. It uses no proxy, follows no redirect and repeats no POST, so a token or an order goes to one address,
 * once. Calls block, and a name look-up can outlast their timeouts.
 *
 * <p>HTTP goes through {@link HttpURLConnection}, because {@code java.net.http} takes about 0.4 s of CPU to start.
 */
public final class NodeClient {
    public static final NodeClient PLAIN = new NodeClient(null, false);

    private static final int MAX_WORD_REPLY_BYTES = 16 << 20;
    private static final int MAX_CONNECT_MILLIS = 5000;
    private static final int CHUNK_BYTES = 16 << 10;

    private final @Nullable Supplier<SSLSocketFactory> tls;
    private final boolean checksHostName;

    private NodeClient(@Nullable Supplier<SSLSocketFactory> tls, boolean checksHostName) {
        this.tls = tls;
        this.checksHostName = checksHostName;
    }

    /** The context checks the chain, and this client checks that the certificate names the host. */
    public static NodeClient overTls(SSLContext context) {
        return overRenewedTls(() -> context);
    }

    /** The same, with the context asked for at each connection. */
    public static NodeClient overRenewedTls(Supplier<SSLContext> context) {
        return new NodeClient(() -> context.get().getSocketFactory(), true);
    }

    /** For a node's own stores, whose trust checks host names as its zoo.cfg says. */
    public static NodeClient overNodeTls(SSLContext context) {
        return new NodeClient(context::getSocketFactory, false);
    }

    /** An HTTP status, and a body that the receiver closes. The length is -1 if the body is chunked. */
    public record Reply(int status, InputStream body, long length) {
        /** Reads and closes the body. */
        public byte[] readAtMost(int maxBytes) throws NoAnswerException {
            try (InputStream in = body) {
                ByteArrayOutputStream all = new ByteArrayOutputStream();
                byte[] chunk = new byte[CHUNK_BYTES];
                for (int count = 0; count >= 0; count = in.read(chunk)) {
                    all.write(chunk, 0, count);
                    requireAtMost(Math.max(all.size(), length), maxBytes);
                    if (Thread.currentThread().isInterrupted()) {
                        throw new NoAnswerException(Contact.TIMED_OUT);
                    }
                }
                if (all.size() < length) {
                    throw new NoAnswerException(Contact.RESET, "the reply was cut short", null);
                }
                return all.toByteArray();
            } catch (IOException e) {
                throw NoAnswerException.of(e);
            }
        }
    }

    /** A connection to a client port, on which each read may take what is left of the timeout. The caller closes it. */
    public Socket connect(Endpoint address, Duration timeout) throws NoAnswerException {
        InetSocketAddress resolved = new InetSocketAddress(address.host(), address.port());
        Deadline deadline = Deadline.after(timeout);
        Socket plain = new Socket(Proxy.NO_PROXY);
        try {
            plain.connect(resolved, deadline.remainingMillis());
            plain.setSoTimeout(deadline.remainingMillis());
            plain.setTcpNoDelay(true);
            return tls == null ? plain : secure(tls.get(), plain, address);
        } catch (IOException e) {
            try {
                plain.close();
            } catch (IOException alsoFailed) {
                e.addSuppressed(alsoFailed);
            }
            throw NoAnswerException.of(e);
        }
    }

    private Socket secure(SSLSocketFactory factory, Socket plain, Endpoint address) throws IOException {
        SSLSocket socket = (SSLSocket) factory.createSocket(plain, address.host(), address.port(), true);
        if (checksHostName) {
            SSLParameters parameters = socket.getSSLParameters();
            parameters.setEndpointIdentificationAlgorithm("HTTPS");
            socket.setSSLParameters(parameters);
        }
        socket.startHandshake();
        return socket;
    }

    /** The reply to a four-letter word, which is empty if the server closed the connection without one. */
    public String ask(Endpoint address, String word, Duration timeout) throws NoAnswerException {
        return ask(address, word.getBytes(US_ASCII), timeout);
    }

    /** The same for a word that takes an argument. */
    public String ask(Endpoint address, byte[] request, Duration timeout) throws NoAnswerException {
        Deadline deadline = Deadline.after(timeout);
        return ask(connect(address, timeout), request, deadline);
    }

    /** The same on a connection that is open already, and that this closes. */
    public static String ask(Socket connection, byte[] request, Deadline deadline) throws NoAnswerException {
        try (connection) {
            connection.getOutputStream().write(request);
            InputStream in = connection.getInputStream();
            ByteArrayOutputStream reply = new ByteArrayOutputStream();
            byte[] chunk = new byte[CHUNK_BYTES];
            for (int length = 0; length >= 0; length = in.read(chunk)) {
                reply.write(chunk, 0, length);
                requireAtMost(reply.size(), MAX_WORD_REPLY_BYTES);
                connection.setSoTimeout(deadline.remainingMillis());
            }
            return reply.toString(UTF_8);
        } catch (IOException e) {
            throw NoAnswerException.of(e);
        }
    }

    /** A Quorate node's description of itself; null if the server does not know the word, as Apache's does not. */
    public @Nullable NodeView describe(Endpoint address, Duration timeout) throws NoAnswerException {
        try {
            String reply = ask(address, Api.DISCOVERY_WORD, timeout);
            return reply.startsWith("{") ? NodeView.parse(reply.getBytes(UTF_8)) : null;
        } catch (NoAnswerException e) {
            if (e.contact() == Contact.RESET) {
                return null;
            }
            throw e;
        }
    }

    /** A GET, or a POST if there is a body. {@code silence} bounds each wait for bytes, and not the whole reply. */
    public Reply send(Endpoint address, String path, @Nullable String token, byte @Nullable [] json, Duration silence)
            throws NoAnswerException {
        try {
            HttpURLConnection connection = open(address, path, silence);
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
        } catch (IOException e) {
            throw NoAnswerException.of(e);
        }
    }

    private HttpURLConnection open(Endpoint address, String path, Duration silence) throws IOException {
        URI uri = URI.create((tls == null ? "http://" : "https://") + address + path);
        HttpURLConnection connection = (HttpURLConnection) uri.toURL().openConnection(Proxy.NO_PROXY);
        if (tls != null && connection instanceof HttpsURLConnection secure) {
            secure.setSSLSocketFactory(tls.get());
            if (!checksHostName) {
                secure.setHostnameVerifier((host, session) -> host.equalsIgnoreCase(session.getPeerHost()));
            }
        }
        int silenceMillis = Deadline.after(silence).remainingMillis();
        connection.setInstanceFollowRedirects(false);
        connection.setConnectTimeout(Math.min(silenceMillis, MAX_CONNECT_MILLIS));
        connection.setReadTimeout(silenceMillis);
        connection.setRequestProperty("Connection", "close");
        return connection;
    }

    private static void requireAtMost(long bytes, int maxBytes) throws NoAnswerException {
        if (bytes > maxBytes) {
            throw new NoAnswerException(Contact.UNREADABLE, "the reply is longer than " + maxBytes + " bytes", null);
        }
    }
}
