package io.quorate.agent.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.quorate.agent.api.TokenFile;
import io.quorate.agent.api.TokenFile.Token;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The tokens in force. Their file is read for each check, so a change needs no restart. A file that is broken changes
 * nothing, and one that is deleted ends every token.
 */
public final class Tokens {
    private static final Logger LOG = LoggerFactory.getLogger(Tokens.class);
    private static final String SCHEME = "Bearer ";

    /** A changed file counts once it has stayed the same for this long, since its writer may not be done. */
    private static final int SETTLE_MILLIS = 200;

    private static final int MAX_SETTLE_ROUNDS = 5;

    /** {@code problem} says why the file on disk is not the one in force. */
    public record InForce(List<Token> tokens, @Nullable String problem) {}

    private record Reading(@Nullable String text, @Nullable String failure, boolean absent) {}

    private final @Nullable Path file;
    private @Nullable Reading judged;
    private InForce inForce = new InForce(List.of(), null);

    /** With no file, nobody is authorised. */
    public Tokens(@Nullable Path file) {
        this.file = file;
    }

    /** Reads the file as the agent starts, so that there are tokens to keep if it is later broken. */
    public synchronized Tokens load() {
        if (file != null) {
            judge(read(file));
        }
        return this;
    }

    public synchronized InForce inForce() {
        if (file == null) {
            return inForce;
        }
        Reading reading = read(file);
        for (int round = 0; round < MAX_SETTLE_ROUNDS && !reading.equals(judged); round++) {
            try {
                Thread.sleep(SETTLE_MILLIS);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                break;
            }
            Reading again = read(file);
            if (again.equals(reading)) {
                judge(reading);
            }
            reading = again;
        }
        return inForce;
    }

    private static Reading read(Path file) {
        try {
            return new Reading(TokenFile.text(file), null, false);
        } catch (NoSuchFileException e) {
            return new Reading(null, "it does not exist", true);
        } catch (IOException e) {
            return new Reading(null, "it cannot be read: " + e.getMessage(), false);
        }
    }

    private void judge(Reading reading) {
        judged = reading;
        try {
            if (reading.text() == null) {
                throw new IOException(reading.failure());
            }
            List<Token> tokens = TokenFile.parse(reading.text()).tokens();
            if (tokens.stream().anyMatch(this::isCutShort)) {
                throw new IOException("it ends in the middle of a token");
            }
            inForce = new InForce(tokens, null);
            LOG.info("The agent's tokens are {}", tokens);
        } catch (IOException e) {
            inForce = new InForce(reading.absent() ? List.of() : inForce.tokens(), e.getMessage());
            LOG.warn("Cannot use {}: {}. The agent's tokens are {}", file, e.getMessage(), inForce.tokens());
        }
    }

    private boolean isCutShort(Token fresh) {
        return inForce.tokens().stream()
                .anyMatch(old -> old.name().equals(fresh.name())
                        && old.secret().length() > fresh.secret().length()
                        && old.secret().startsWith(fresh.secret()));
    }

    /** The token that the header {@code authorization} carries over a private channel. Throws if there is none. */
    Token check(@Nullable String authorization, boolean privateChannel) {
        if (file == null) {
            throw new HttpFailure(
                    403,
                    "this needs a token, and the node has none. Put a long random secret in a file, name that file in"
                            + " zoo.cfg as agent.tokenFile, and restart the node");
        }
        if (!privateChannel) {
            throw new HttpFailure(
                    403,
                    "the token is only taken over TLS or loopback. Set agent.tls.certFile and agent.tls.keyFile and use"
                            + " https, or ask from the node itself");
        }
        if (authorization == null || !authorization.regionMatches(true, 0, SCHEME, 0, SCHEME.length())) {
            throw new HttpFailure(401, "this needs the token, in the header 'Authorization: Bearer TOKEN'");
        }
        List<Token> tokens = inForce().tokens();
        if (tokens.isEmpty()) {
            throw new HttpFailure(403, "the node cannot use the file that its agent.tokenFile names");
        }
        byte[] offered = authorization.substring(SCHEME.length()).strip().getBytes(UTF_8);
        return tokens.stream()
                .filter(token -> MessageDigest.isEqual(offered, token.secret().getBytes(UTF_8)))
                .findFirst()
                .orElseThrow(() -> new HttpFailure(401, "that is not a token in this node's agent.tokenFile"));
    }
}
