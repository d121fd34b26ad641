package io.quorate.config;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;

/** The JDK's messages for the commonest faults of files are the bare path. This adds what is wrong with it. */
public final class FileFaults {
    private FileFaults() {}

    public static String describe(IOException failure) {
        String message = failure.getMessage() == null ? failure.getClass().getSimpleName() : failure.getMessage();
        if (failure instanceof NoSuchFileException) {
            return message + ": no such file or directory";
        }
        if (failure instanceof AccessDeniedException) {
            return message + ": permission denied";
        }
        if (failure instanceof FileAlreadyExistsException) {
            return message + ": already exists";
        }
        return failure instanceof NotDirectoryException ? message + ": not a directory" : message;
    }
}
