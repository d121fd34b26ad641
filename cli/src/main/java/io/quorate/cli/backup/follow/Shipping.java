package io.quorate.cli.backup.follow;

import io.quorate.cli.store.ObjectStore;
import io.quorate.cli.store.Packing;
import io.quorate.cli.store.Scratch;
import io.quorate.cli.store.catalog.Base;
import io.quorate.cli.store.catalog.History;
import io.quorate.cli.store.catalog.Retention;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;

/**
 * What the parts of one run share.
 *
 * @param scratch a private folder
 * @param news hears what the operator should know
 */
public record Shipping(
        ObjectStore store,
        Packing packing,
        Retention retention,
        Upstream.Finder nodes,
        Path scratch,
        Clock clock,
        RandomGenerator random,
        Consumer<String> news) {
    /** A base that is ready to be put, in a folder of its own. */
    record Packed(Base base, Scratch folder, long bytes, Map<String, String> settings) implements Closeable {
        Path file() {
            return folder.path().resolve("packed");
        }

        @Override
        public void close() throws IOException {
            folder.close();
        }
    }

    Packed takeBase(Upstream node, History history) throws IOException, InterruptedException {
        Scratch folder = Scratch.in(scratch);
        try {
            Upstream.Image image = node.saveImage(folder.path());
            Base base = new Base(history, image.file().zxid(), clock.wallMillis(), packing.suffix());
            Packed packed = new Packed(base, folder, Files.size(image.file().path()), image.settings());
            packing.pack(image.file().path(), packed.file());
            Files.delete(image.file().path());
            return packed;
        } catch (IOException | InterruptedException | RuntimeException e) {
            folder.close();
            throw e;
        }
    }
}
