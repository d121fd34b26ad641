package io.quorate.cli.store;

import com.exceptionfactory.jagged.RecipientStanzaReader;
import com.exceptionfactory.jagged.RecipientStanzaWriter;
import com.exceptionfactory.jagged.framework.stream.StandardDecryptingChannelFactory;
import com.exceptionfactory.jagged.framework.stream.StandardEncryptingChannelFactory;
import com.exceptionfactory.jagged.x25519.X25519RecipientStanzaReaderFactory;
import com.exceptionfactory.jagged.x25519.X25519RecipientStanzaWriterFactory;
import io.quorate.cli.output.CliException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.ArrayList;
import java.util.List;

/** Encryption in the format of age-encryption.org/v1, with X25519 keys. */
final class Age {
    private Age() {}

    static void checkRecipient(String recipient) {
        try {
            X25519RecipientStanzaWriterFactory.newRecipientStanzaWriter(recipient);
        } catch (GeneralSecurityException | RuntimeException e) {
            // It is not repeated, since it may be the secret half.
            throw CliException.usage("--encrypt-to needs a public key, which begins with age1, or a file of them")
                    .advise("age-keygen -o FILE makes a key, and age-keygen -y FILE prints its public half.");
        }
    }

    static void checkIdentity(String identity, Path file) {
        try {
            X25519RecipientStanzaReaderFactory.newRecipientStanzaReader(identity);
        } catch (GeneralSecurityException | RuntimeException e) {
            throw CliException.usage(
                    file + " has a line that is not a key such as age-keygen writes, AGE-SECRET-KEY-1...");
        }
    }

    static OutputStream encrypt(OutputStream out, List<String> recipients) throws IOException {
        try {
            List<RecipientStanzaWriter> writers = new ArrayList<>();
            for (String recipient : recipients) {
                writers.add(X25519RecipientStanzaWriterFactory.newRecipientStanzaWriter(recipient));
            }
            return Channels.newOutputStream(
                    new StandardEncryptingChannelFactory().newEncryptingChannel(Channels.newChannel(out), writers));
        } catch (GeneralSecurityException e) {
            throw new IOException("cannot encrypt: " + e.getMessage(), e);
        }
    }

    /** From a file, since the library takes a short read for the end of a chunk. */
    static InputStream decrypt(FileChannel file, List<String> identities) throws IOException {
        GeneralSecurityException failure = null;
        for (String identity : identities) {
            try {
                List<RecipientStanzaReader> reader =
                        List.of(X25519RecipientStanzaReaderFactory.newRecipientStanzaReader(identity));
                return Channels.newInputStream(
                        new StandardDecryptingChannelFactory().newDecryptingChannel(file.position(0), reader));
            } catch (GeneralSecurityException e) {
                failure = e;
            }
        }
        throw new IOException("no key in --identity-file opens it", failure);
    }
}
