package io.quorate.cli.store;

import io.quorate.agent.api.ApiJson;
import io.quorate.cli.store.catalog.History;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a history is of.
 *
 * @param cluster null if the nodes have no id for it, as Apache's do not
 * @param settings those that bear on how its files are read
 * @param recipients the public keys that its newest base is encrypted to
 */
public record About(
        @Nullable String cluster,
        @Nullable Map<String, String> settings,
        @Nullable List<String> recipients) {
    public static About read(ObjectStore store, History history) throws IOException {
        About found = store.document(history.aboutKey(), About.class);
        return found == null ? new About(null, null, null) : found;
    }

    public void write(ObjectStore store, History history) throws IOException {
        store.put(history.aboutKey(), ApiJson.writeIndented(this));
    }
}
