package io.quorate.cli.store;

import java.nio.file.NoSuchFileException;
import java.io.InputStream;
import java.io.Closeable;
import java.util.List;
import org.jspecify.annotations.Nullable;
import java.io.IOException;
import java.nio.file.Path;
import io.quorate.cli.output.CliException;
import io.quorate.agent.api.ApiJson;
/** Named objects, each of which appears whole or not at all. Keys have at most one slash. */
public interface ObjectStore extends Closeable {
    /** As the operator would write it. */
    String name();

    /** In no order. */
    List<String> list() throws IOException;

    /** @throws NoSuchFileException if there is no such object */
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
