package io.quorate.agent.api;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.security.GeneralSecurityException;
import java.util.HexFormat;
import java.util.List;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;
import org.jspecify.annotations.Nullable;

/**
 * The values that a node runs with, and how its files differ from them by now.
 *
 * @param values by key, with the defaults of the parts that are on
 * @param edits what a restart would change
 * @param refusal why the node would not start from its files; the edits may then be incomplete
 * @param fingerprintKey equal on nodes whose fingerprints can be compared
 */
public record ConfigValues(
        List<Entry> values, List<Edit> edits, @Nullable String refusal, String fingerprintKey) {
    /** GET, token. */
    public static final String PATH = "/v1/config/values";

    private static final int FINGERPRINT_ROUNDS = 10_000;
    private static final int FINGERPRINT_BITS = 64;

    /** It is salted with the text of the token file, so that whoever lacks that cannot try guesses against it. */
    public static String fingerprint(String secret, String tokens) {
        byte[] salt = ("tokens:" + tokens).getBytes(ISO_8859_1);
        PBEKeySpec spec = new PBEKeySpec(secret.toCharArray(), salt, FINGERPRINT_ROUNDS, FINGERPRINT_BITS);
        try {
            return HexFormat.of()
                    .formatHex(SecretKeyFactory.getInstance("PBKDF2WithHmacSHA256")
                            .generateSecret(spec)
                            .getEncoded());
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("every JDK has PBKDF2", e);
        }
    }

    /**
     * One key.
     *
     * @param value masked if it is a secret
     * @param source {@code default}, {@code file}, {@code env} or {@code jvm}; or {@code members}, for the member list
     *     in force
     * @param place a file and line, or a system property
     * @param fingerprint of a secret, or of the file that holds one which nodes must share
     */
    public record Entry(
            String key,
            String value,
            String source,
            @Nullable String place,
            @Nullable String remark,
            @Nullable String fingerprint) {}

    /** Either side is null where the key has no value, and masked if it is a secret. */
    public record Edit(
            String key, @Nullable String running, @Nullable String onDisk) {}
}
