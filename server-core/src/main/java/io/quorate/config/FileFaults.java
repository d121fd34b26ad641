package io.quorate.config;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The JDK's messages for the commonest faults of files are the bare path. This adds what is wrong with it. */
public final class FileFaults {
    private FileFaults() {}

    /** The file's name and what is wrong with it. */
    public static String describe(IOException failure) {
        String fault = unspoken(failure);
        return fault == null ? message(failure) : message(failure) + ": " + fault;
    }

    /** For a caller that names the file itself. */
    public static String reason(IOException failure) {
        return Objects.requireNonNullElse(unspoken(failure), message(failure));
    }

    private static String message(IOException failure) {
        return Objects.requireNonNullElse(
                failure.getMessage(), failure.getClass().getSimpleName());
    }

    private static @Nullable String unspoken(IOException failure) {
        if (failure instanceof NoSuchFileException) {
            return "no such file or directory";
        }
        if (failure instanceof AccessDeniedException) {
            return "permission denied";
        }
        if (failure instanceof FileAlreadyExistsException) {
            return "already exists";
        }
        return failure instanceof NotDirectoryException ? "not a directory" : null;
    }
}
