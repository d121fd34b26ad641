package io.quorate.security;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.quorate.config.ConfigException;
import io.quorate.config.Settings;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.KeyStoreException;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A key store or a trust store, as the keys that start with {@code prefix} describe it.
 *
 * @param prefix such as {@code ssl.quorum.keyStore.}
 */
record Store(Settings settings, String prefix) {

    @Nullable
    Path file() {
        return settings.path(locationKey());
    }

    String locationKey() {
        return prefix + "location";
    }

    char[] password() {
        String fileKey = prefix + "passwordPath";
        return (settings.get(fileKey) == null
                        ? settings.get(prefix + "password", "")
                        : SecretFiles.text(settings, fileKey, UTF_8))
                .toCharArray();
    }

    /** With {@code whole}, a PEM file that is cut short is refused even if what came before would do. */
    KeyStore load(boolean withKey, boolean whole) {
        String type = type();
        byte[] bytes = SecretFiles.bytes(settings, locationKey());
        char[] password = password();
        try {
            if (type.equals("PEM")) {
                if (whole) {
                    Pem.checkWhole(bytes);
                }
                return fromPem(bytes, password, withKey);
            }
            KeyStore store = KeyStore.getInstance(type);
            store.load(new ByteArrayInputStream(bytes), password.length == 0 && type.equals("JKS") ? null : password);
            return store;
        } catch (KeyStoreException e) {
            throw type.equals("BCFKS")
                    ? error("BCFKS needs the Bouncy Castle FIPS provider in the JDK. Convert the store to PKCS12")
                    : error("cannot use " + file() + ": " + e.getMessage());
        } catch (IOException | GeneralSecurityException | IllegalArgumentException e) {
            String hint = type.equals("PEM") && withKey
                    ? "It needs certificates and a PKCS#8 key ('openssl pkcs8 -topk8'), and a password only if encrypted"
                    : "Check its type and password";
            throw error("cannot read " + file() + " as " + type + ": " + e.getMessage() + ". " + hint);
        }
    }

    /** Those that it is read from. */
    List<Path> files() {
        return Stream.of(file(), settings.path(prefix + "passwordPath"))
                .filter(Objects::nonNull)
                .toList();
    }

    boolean isPem() {
        return file() != null && type().equals("PEM");
    }

    boolean hasPassword() {
        return settings.get(prefix + "passwordPath") != null
                || !settings.get(prefix + "password", "").isEmpty();
    }

    ConfigException error(String cause) {
        return settings.error(locationKey(), cause);
    }

    private String type() {
        String name = settings.get(locationKey(), "");
        String stated = settings.get(prefix + "type");
        String type = (stated == null ? name.substring(name.lastIndexOf('.') + 1) : stated).toUpperCase(Locale.ROOT);
        return switch (type) {
            case "JKS", "PEM", "PKCS12", "BCFKS" -> type;
            case "P12" -> "PKCS12";
            default ->
                throw settings.error(
                        prefix + "type",
                        "set it to JKS, PKCS12, PEM or BCFKS"
                                + (stated == null ? ", since the file's name does not tell" : ""));
        };
    }

    private static KeyStore fromPem(byte[] pem, char[] password, boolean withKey)
            throws IOException, GeneralSecurityException {
        List<X509Certificate> certificates = Pem.certificates(pem);
        KeyStore store = KeyStore.getInstance("JKS");
        store.load(null, null);
        if (withKey) {
            PrivateKey key = Pem.key(pem, password.length == 0 ? null : new String(password));
            store.setKeyEntry("key", key, password, certificates.toArray(X509Certificate[]::new));
        } else {
            for (int i = 0; i < certificates.size(); i++) {
                store.setCertificateEntry("authority-" + i, certificates.get(i));
            }
        }
        return store;
    }
}
