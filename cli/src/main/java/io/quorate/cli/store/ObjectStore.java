package io.quorate.cli.store;

import io.quorate.agent.api.ApiJson;
import io.quorate.cli.output.CliException;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Named objects, each of which appears whole or not at all. Keys have at most one slash. */
public interface ObjectStore extends Closeable {
    /** As the operator would write it. */
    String name();

    /** In no order. */
    List<String> list() throws IOException;

    /** Throws {@link NoSuchFileException} if there is no such object. */
    InputStream get(String key) throws IOException;

    /** The object is durable when this returns. After a failure it may be there or not. */
    void put(String key, byte[] content) throws IOException;

    void put(String key, Path content) throws IOException;

    /** It need not exist. */
    void delete(String key) throws IOException;

    /** A small JSON document, or null if there is none. */
    default <T> @Nullable T document(String key, Class<T> type) throws IOException {
        byte[] json;
        try (InputStream in = get(key)) {
            json = in.readNBytes(1 << 20);
        } catch (NoSuchFileException absent) {
            return null;
        }
        try {
            return ApiJson.read(json, type);
        } catch (IOException e) {
            throw CliException.failed(name() + "/" + key + " is damaged").advise("Remove it. It holds no data.");
        }
    }

    @Override
    default void close() {}
}
