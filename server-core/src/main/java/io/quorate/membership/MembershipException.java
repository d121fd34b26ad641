package io.quorate.membership;

/** A member list that does not parse or makes no sense. The message names the key and the cause. */
public final class MembershipException extends RuntimeException {
    public MembershipException(String message) {
        super(message, null, false, false);
    }
}
