package io.quorate.security;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.netty.handler.ssl.SslContext;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.cert.CertificateEncodingException;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.Base64;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads and writes PEM. The reader is Netty's, which is open only to subclasses. */
public abstract class Pem extends SslContext {
    private static final int LINE_CHARS = 64;

    private Pem() {}

    /** At least one. */
    public static List<X509Certificate> certificates(byte[] pem) throws CertificateException {
        return List.of(toX509Certificates(new ByteArrayInputStream(pem)));
    }

    public static List<X509Certificate> certificates(String pem) throws CertificateException {
        return certificates(pem.getBytes(ISO_8859_1));
    }

    public static PrivateKey key(byte[] pem, @Nullable String password) throws IOException, GeneralSecurityException {
        PrivateKey key = toPrivateKey(new ByteArrayInputStream(pem), password);
        // Netty reads with Bouncy Castle if that is at hand, whose name for these keys the JDK does not know.
        return key.getAlgorithm().equals("ECDSA")
                ? KeyFactory.getInstance("EC").generatePrivate(new PKCS8EncodedKeySpec(key.getEncoded()))
                : key;
    }

    /** The reader passes over a block that has no end, which would silently shorten a chain or a list of authorities. */
    public static void checkWhole(byte[] pem) throws CertificateException {
        List<String> marks = new String(pem, ISO_8859_1)
                .lines()
                .map(String::strip)
                .filter(line -> line.contains("-----") || line.matches("-+"))
                .toList();
        String last = marks.isEmpty() ? "" : marks.get(marks.size() - 1);
        if (last.contains("-----B") || (last.matches("-{1,5}|-----E.*") && !last.matches("-----END .*-----"))) {
            throw new CertificateException("it ends in the middle of a block");
        }
    }

    public static String of(List<X509Certificate> certificates) throws CertificateEncodingException {
        StringBuilder pem = new StringBuilder();
        for (X509Certificate certificate : certificates) {
            pem.append(block("CERTIFICATE", certificate.getEncoded()));
        }
        return pem.toString();
    }

    public static String of(PrivateKey key) {
        return block("PRIVATE KEY", key.getEncoded());
    }

    private static String block(String label, byte[] content) {
        String body = Base64.getMimeEncoder(LINE_CHARS, new byte[] {'\n'}).encodeToString(content);
        return "-----BEGIN " + label + "-----\n" + body + "\n-----END " + label + "-----\n";
    }

    /** Whether {@link #replace} can be expected to work on a file that exists. */
    public static boolean replaceable(Path file) {
        try {
            return Files.isWritable(file) && Files.isWritable(file.toRealPath().resolveSibling(""));
        } catch (IOException e) {
            return false;
        }
    }

    /** Leaves the old text or the new, even after a power cut. A file keeps its mode, and a new one is private. */
    public static void replace(Path file, String pem) throws IOException {
        boolean exists = Files.exists(file);
        Path real = exists ? file.toRealPath() : file.toAbsolutePath();
        Path folder = real.resolveSibling("");
        Path draft = Files.createTempFile(folder, ".draft", null);
        try {
            Files.writeString(draft, pem, ISO_8859_1, StandardOpenOption.WRITE, StandardOpenOption.SYNC);
            if (exists) {
                Files.setPosixFilePermissions(draft, Files.getPosixFilePermissions(real));
                Files.setOwner(draft, Files.getOwner(real));
            }
            Files.move(draft, real, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(draft);
        }
        try (FileChannel entries = FileChannel.open(folder)) {
            entries.force(true);
        }
    }
}
