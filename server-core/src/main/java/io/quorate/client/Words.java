package io.quorate.client;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Answers four-letter words, with or without a leader. */
public interface Words {
    Words NONE = (word, reply) -> reply.accept(null);

    /**
     * Answers one word.
     *
     * @param word any four lower-case letters
     * @param reply to be called once, on the replica thread, now or later; null closes the connection in silence
     */
    void answer(String word, Consumer<@Nullable String> reply);
}
