package io.quorate.replica;

/** What a leader needs of its client service in order to move the {@link PasswordState} on. */
public interface PasswordKeying {
    /** A secret of letters and digits. */
    String newKey();

    /** Whether every session holds the password of this step, or has had all the time that it gets. */
    boolean isHandedOut(long step);
}
