package io.quorate.cli.cluster;

import static java.net.HttpURLConnection.HTTP_FORBIDDEN;
import static java.net.HttpURLConnection.HTTP_NOT_FOUND;
import static java.net.HttpURLConnection.HTTP_OK;
import static java.net.HttpURLConnection.HTTP_UNAUTHORIZED;

import io.quorate.agent.api.Api;
import io.quorate.agent.api.ApiError;
import io.quorate.agent.api.ApiJson;
import io.quorate.agent.api.Network;
import io.quorate.agent.api.NoAnswerException;
import io.quorate.agent.api.NodeClient;
import io.quorate.cli.context.Setting;
import io.quorate.cli.context.Target;
import io.quorate.cli.context.Tls;
import io.quorate.cli.output.CliException;
import io.quorate.cli.output.ExitCode;
import io.quorate.membership.Endpoint;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * One node's agent. The token goes only over verified TLS or loopback, and replies are bounded in size and time. An
 * answer other than 200 is a {@link CliException}; an {@link IOException} means that no usable answer came.
 */
public final class AgentClient {
    public static final Duration TIMEOUT = Duration.ofSeconds(10);

    private static final int MAX_REPLY_BYTES = 32 << 20;
    private static final int MAX_ERROR_BYTES = 64 << 10;

    private final String name;
    private final NodeClient client;
    private final Endpoint address;
    private final @Nullable String token;
    private final @Nullable CliException withoutToken;

    private AgentClient(
            String name,
            NodeClient client,
            Endpoint address,
            @Nullable String token,
            @Nullable CliException withoutToken) {
        this.name = name;
        this.client = client;
        this.address = address;
        this.token = token;
        this.withoutToken = withoutToken;
    }

    /**
     * Chooses the channel.
     *
     * @param nodeHost where the node itself was reached
     * @param listening where its agent listens, possibly on a wildcard
     */
    public static AgentClient of(Target target, long id, String nodeHost, Endpoint listening, boolean speaksTls)
            throws IOException {
        Endpoint address = listening.on(nodeHost);
        String name = "node " + id + "'s agent at " + address;
        if (Network.isLoopback(address.host()) && !Network.isLocal(nodeHost)) {
            throw CliException.usage(name + " listens only on the loopback of " + nodeHost)
                    .advise("Run the command there, or set admin.serverAddress and agent.tls.* in its zoo.cfg.");
        }
        String token = target.token();
        CliException missing = token != null
                ? null
                : CliException.usage(name + " needs the token")
                        .advise("Give --token-file with a copy of the node's agent.tokenFile.");
        if (speaksTls && target.file(Setting.CA_FILE) != null) {
            return new AgentClient(name, NodeClient.overTls(Tls.context(target)), address, token, missing);
        }
        if (listening.wildcard() && !Network.isLoopback(nodeHost) && Network.isLocal(nodeHost)) {
            address = new Endpoint(InetAddress.getLoopbackAddress().getHostAddress(), listening.port());
        }
        if (Network.isLoopback(address.host())) {
            return new AgentClient(name, NodeClient.PLAIN, address, token, missing);
        }
        CliException unsafe = new UnsafeChannelException(
                name + " needs the token, which travels only over TLS or loopback",
                speaksTls ? "Give --ca-file." : "Set agent.tls.* in its zoo.cfg, then give --ca-file.");
        return new AgentClient(name, NodeClient.PLAIN, address, null, unsafe);
    }

    /** Fails now as a request that needs the token would, if none can be sent. */
    public void requireToken() {
        if (withoutToken != null) {
            throw withoutToken;
        }
    }

    public <T> T get(String path, Class<T> type) throws IOException, InterruptedException {
        return get(path, type, TIMEOUT);
    }

    public <T> T get(String path, Class<T> type, Duration timeout) throws IOException, InterruptedException {
        return parse(exchange(path, null, timeout), type);
    }

    /** Null if the agent has no such route, as that of an older build may not. */
    public <T> @Nullable T getIfKnown(String path, Class<T> type) throws IOException, InterruptedException {
        try {
            return get(path, type);
        } catch (NotFoundException e) {
            return null;
        }
    }

    public byte[] getBytes(String path, Duration timeout) throws IOException, InterruptedException {
        return exchange(path, null, timeout);
    }

    public <T> T post(String path, Object order, Class<T> type, Duration timeout)
            throws IOException, InterruptedException {
        return postBytes(path, ApiJson.write(order), type, timeout);
    }

    public <T> T postBytes(String path, byte[] body, Class<T> type, Duration timeout)
            throws IOException, InterruptedException {
        return parse(exchange(path, body, timeout), type);
    }

    /** A reply of any length, which the caller checks and closes. Only each silence is bounded. */
    public InputStream stream(String path, Duration silence) throws IOException {
        try {
            return accepted(client.send(address, path, token, null, silence)).body();
        } catch (IOException e) {
            throw failed(e);
        }
    }

    /** Null if the agent has no such route. */
    public @Nullable InputStream streamIfKnown(String path, Duration silence) throws IOException {
        try {
            return stream(path, silence);
        } catch (NotFoundException e) {
            return null;
        }
    }

    private byte[] exchange(String path, byte @Nullable [] json, Duration timeout)
            throws IOException, InterruptedException {
        try {
            return Background.await(
                    Background.start(() -> accepted(client.send(address, path, token, json, timeout))
                            .readAtMost(MAX_REPLY_BYTES)),
                    timeout);
        } catch (IOException e) {
            throw failed(e);
        }
    }

    private IOException failed(IOException cause) {
        NoAnswerException failure = NoAnswerException.of(cause);
        return new NoAnswerException(failure.contact(), name + ": " + failure.getMessage(), cause);
    }

    private <T> T parse(byte[] json, Class<T> type) throws IOException {
        try {
            return ApiJson.read(json, type);
        } catch (IOException e) {
            throw new IOException(name + ": the reply is not the expected JSON", e);
        }
    }

    NodeClient.Reply accepted(NodeClient.Reply reply) throws IOException {
        if (reply.status() == HTTP_OK) {
            return reply;
        }
        String reason = reason(reply.readAtMost(MAX_ERROR_BYTES), reply.status());
        if (reply.status() == HTTP_UNAUTHORIZED) {
            requireToken();
            throw CliException.usage(name + " rejected the token")
                    .advise("--token-file must hold a token that is in the node's agent.tokenFile.");
        }
        if (reply.status() == HTTP_FORBIDDEN && withoutToken instanceof UnsafeChannelException) {
            // The agent's own advice is for any caller, and this one knows what it lacks.
            requireToken();
        }
        throw switch (reply.status()) {
            case HTTP_FORBIDDEN -> CliException.usage(name + ": " + reason);
            case HTTP_NOT_FOUND -> new NotFoundException(name + ": " + reason);
            case Api.REFUSED -> CliException.refused(name + ": " + reason);
            default -> CliException.failed(name + ": " + reason);
        };
    }

    private static String reason(byte[] body, int status) {
        try {
            String error = ApiJson.read(body, ApiError.class).error();
            return error == null ? "HTTP status " + status : error;
        } catch (IOException e) {
            return "HTTP status " + status;
        }
    }

    private static final class UnsafeChannelException extends CliException {
        UnsafeChannelException(String message, String advice) {
            super(ExitCode.USAGE, message, advice);
        }
    }

    private static final class NotFoundException extends CliException {
        NotFoundException(String message) {
            super(ExitCode.FAILED, message, null);
        }
    }
}
