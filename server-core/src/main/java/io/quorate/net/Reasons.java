package io.quorate.net;

import io.netty.handler.codec.DecoderException;
import java.net.UnknownHostException;
import java.util.concurrent.CompletionException;

/** Puts network failures into words. */
public final class Reasons {
    private Reasons() {}

    public static String of(Throwable failure) {
        Throwable cause = failure.getCause();
        if (cause != null && (failure instanceof CompletionException || failure instanceof DecoderException)) {
            return of(cause);
        }
        String message = failure.getMessage();
        if (message == null) {
            return failure.getClass().getSimpleName();
        }
        // The native transport starts with the system call, as in "finishConnect(..) failed with error(-111): ".
        String plain = message.replaceFirst("^\\w+\\(\\.\\.\\) failed[^:]*: ", "");
        return failure instanceof UnknownHostException ? "unresolved: " + plain : plain;
    }
}
