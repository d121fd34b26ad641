package io.quorate.wire;

/** Bytes from outside that do not decode. It has no stack trace, because a peer can cause it at will. */
public final class MalformedException extends RuntimeException {
    public MalformedException(String message) {
        super(message, null, false, false);
    }
}
