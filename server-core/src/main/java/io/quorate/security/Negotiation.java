package io.quorate.security;

import javax.security.sasl.SaslException;
import org.jspecify.annotations.Nullable;

/** One side of a SASL exchange. A step may wait on a file or a KDC. Steps may run on any thread, one at a time. */
public interface Negotiation {
    /** Answers the other side's token. The side that begins is first given an empty one. */
    byte @Nullable [] step(byte[] token) throws SaslException;

    boolean complete();

    /** On the accepting side, once complete: whom the other side proved to be, whatever it asked to act as. */
    String principal();
}
