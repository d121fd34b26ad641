package io.quorate.client;

import io.quorate.client.Authenticator.SaslExchange;
import io.quorate.client.ClientListener.Drop;
import io.quorate.client.Connection.Wait;
import io.quorate.wire.ErrorCode;
import io.quorate.wire.Identity;
import io.quorate.wire.OpCode;
import io.quorate.wire.WireReader;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Who one connection has proved to be. Auth and SASL packets are answered on arrival, ahead of queued requests. */
final class Credentials {
    /** Every forwarded write carries the identities, so their size is bounded. */
    private static final int MAX_IDENTITY_CHARS = 64 << 10;

    private static final int OVERHEAD_CHARS = 32;

    private final Context context;
    private final Connection connection;
    private List<Identity> identities = List.of();
    private boolean sufficient;
    private @Nullable SaslExchange sasl;

    Credentials(Context context, Connection connection) {
        this.context = context;
        this.connection = connection;
    }

    void start() {
        add(context.authenticator.ofTransport(connection.link()));
    }

    List<Identity> identities() {
        return identities;
    }

    /** Whether it may send anything but auth and SASL packets. */
    boolean sufficient() {
        return sufficient;
    }

    /** The identities without the password hashes. */
    List<Identity> shown() {
        return shown(identities);
    }

    static List<Identity> shown(List<Identity> identities) {
        return identities.stream()
                .map(identity -> identity.scheme().equals("digest") ? new Identity("digest", user(identity)) : identity)
                .toList();
    }

    static String user(Identity digest) {
        int colon = digest.id().indexOf(':');
        return colon < 0 ? digest.id() : digest.id().substring(0, colon);
    }

    /** Answers an auth packet, a SASL packet, or a request that came without the required identity. */
    void answer(int xid, int opcode, WireReader in) {
        switch (opcode) {
            case OpCode.AUTH -> answerAuth(xid, in);
            case OpCode.SASL -> answerSasl(xid, orEmpty(in.readBuffer()));
            default -> {
                connection.replies.begin(xid, 0, ErrorCode.AUTHENTICATION_REQUIRED.code());
                connection.replies.end();
                connection.drop(Drop.AUTH_REQUIRED);
            }
        }
    }

    private void answerAuth(int xid, WireReader in) {
        in.skip(Integer.BYTES);
        String scheme = in.readStringOrEmpty();
        List<Identity> proved = context.authenticator.ofCredential(connection.link(), scheme, orEmpty(in.readBuffer()));
        boolean accepted = proved != null && add(proved);
        connection.replies.begin(xid, 0, (accepted ? ErrorCode.OK : ErrorCode.AUTH_FAILED).code());
        connection.replies.end();
        if (!accepted) {
            connection.drop(Drop.AUTH_FAILED);
        }
    }

    private void answerSasl(int xid, byte[] token) {
        if (sasl == null) {
            sasl = context.authenticator.startSasl();
        }
        SaslExchange exchange = sasl;
        connection.await(Wait.SASL);
        exchange.respond(token, (error, challenge, proved) -> {
            if (connection.isClosed()) {
                return;
            }
            ErrorCode result = add(proved) ? error : ErrorCode.AUTH_FAILED;
            connection.replies.begin(xid, 0, result.code()).writeBuffer(challenge);
            connection.replies.end();
            if (result == ErrorCode.OK) {
                connection.wake(Wait.SASL);
            } else {
                connection.drop(Drop.AUTH_FAILED);
            }
        });
    }

    private boolean add(List<Identity> proved) {
        Set<Identity> all = new LinkedHashSet<>(identities);
        all.addAll(proved);
        if (all.stream().mapToLong(each -> OVERHEAD_CHARS + each.id().length()).sum() > MAX_IDENTITY_CHARS) {
            return false;
        }
        if (all.size() > identities.size()) {
            identities = List.copyOf(all);
            if (connection.isEstablished()) {
                context.events.authenticated(connection);
            }
        }
        Set<String> required = context.authenticator.requiredSchemes();
        sufficient = required.isEmpty() || all.stream().anyMatch(each -> required.contains(each.scheme()));
        return true;
    }

    private static byte[] orEmpty(byte @Nullable [] bytes) {
        return bytes == null ? new byte[0] : bytes;
    }
}
