package io.quorate.cli.backup.follow;

import io.quorate.cli.store.catalog.Base;
import io.quorate.cli.store.catalog.ClientNotes;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Ships who the sessions were. It sends the journals whole after each base, so that older copies can expire. */
final class ClientShipper {
    private static final int MAX_MERGED_BYTES = 1 << 20;

    private final Shipping shipping;
    private final Merger merger;
    private final Path lines;
    private @Nullable Base sentWholeFor;
    private boolean unsent;

    ClientShipper(Shipping shipping, Merger merger) {
        this.shipping = shipping;
        this.merger = merger;
        lines = shipping.scratch().resolve("clients");
    }

    void step(Base newest) throws IOException, InterruptedException {
        if (!unsent) {
            boolean all = !newest.equals(sentWholeFor);
            sentWholeFor = null;
            try (OutputStream out = Files.newOutputStream(lines)) {
                shipping.nodes().copyClients(all, out);
            }
            sentWholeFor = newest;
            unsent = Files.size(lines) > 0;
        }
        if (unsent) {
            ClientNotes notes = new ClientNotes(
                    shipping.clock().wallMillis(),
                    shipping.random().nextInt(),
                    shipping.packing().suffix());
            Path packed = lines.resolveSibling("clients.packed");
            shipping.packing().pack(lines, packed);
            shipping.store().put(notes.key(), packed);
            unsent = false;
            if (Files.size(lines) <= MAX_MERGED_BYTES) {
                merger.add(notes, Files.readAllBytes(lines));
            }
        }
    }
}
