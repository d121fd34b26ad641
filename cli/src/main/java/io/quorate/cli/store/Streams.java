package io.quorate.cli.store;

import io.quorate.cli.output.Progress;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.OutputStream;

/** Copies that take long enough to be watched and cancelled. */
public final class Streams {
    public static final int BUFFER_BYTES = 256 << 10;

    private Streams() {}

    public static void copy(InputStream in, OutputStream out, Progress progress) throws IOException {
        byte[] buffer = new byte[BUFFER_BYTES];
        for (int count; (count = in.readNBytes(buffer, 0, buffer.length)) > 0; ) {
            if (Thread.currentThread().isInterrupted()) {
                throw new InterruptedIOException("cancelled");
            }
            out.write(buffer, 0, count);
            progress.advance(count);
        }
    }
}
