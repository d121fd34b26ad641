package io.quorate.cli.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.quorate.cli.output.CliException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.zip.Deflater;
import org.apache.commons.compress.compressors.gzip.GzipCompressorOutputStream;
import org.apache.commons.compress.compressors.gzip.GzipParameters;

/** How an object is written: gzip, inside age if there are recipients. Standard tools undo both. */
public record Packing(List<String> recipients) {
    public static final String ENCRYPTED = ".age";

    /** Each of {@code given} is a public key, or a file of them. */
    public static Packing to(List<String> given) throws IOException {
        Set<String> recipients = new TreeSet<>();
        for (String each : given) {
            boolean isFile = !each.isBlank() && Files.exists(Path.of(each));
            recipients.addAll(isFile ? keysIn(Path.of(each)) : List.of(each.strip()));
        }
        recipients.forEach(Age::checkRecipient);
        return new Packing(List.copyOf(recipients));
    }

    /** The keys of a file in age's form, of which there must be some. */
    static List<String> keysIn(Path file) throws IOException {
        List<String> keys;
        try (InputStream in = Files.newInputStream(file)) {
            keys = new String(in.readNBytes(1 << 20), UTF_8)
                    .replace("\uFEFF", "")
                    .lines()
                    .map(String::strip)
                    .filter(line -> !line.isEmpty() && !line.startsWith("#"))
                    .toList();
        }
        if (keys.isEmpty()) {
            throw CliException.usage(file + " holds no key");
        }
        return keys;
    }

    public String suffix() {
        return recipients.isEmpty() ? ".gz" : ".gz" + ENCRYPTED;
    }

    public byte[] pack(byte[] content) throws IOException {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream out = around(packed)) {
            out.write(content);
        }
        return packed.toByteArray();
    }

    public void pack(Path content, Path packed) throws IOException {
        try (OutputStream file = Files.newOutputStream(packed);
                OutputStream out = around(file)) {
            Files.copy(content, out);
        }
    }

    private OutputStream around(OutputStream out) throws IOException {
        GzipParameters quick = new GzipParameters();
        quick.setCompressionLevel(Deflater.BEST_SPEED);
        quick.setBufferSize(64 << 10);
        return new GzipCompressorOutputStream(recipients.isEmpty() ? out : Age.encrypt(out, recipients), quick);
    }
}
