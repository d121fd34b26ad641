package io.quorate.agent.api;

import java.util.Locale;

/** What a token allows. Each role may do all that those before it may. */
public enum Role {
    /** Sees settings, sessions, paths and load, but no znode's data and no secret. */
    READ,
    /** Also copies the data. */
    BACKUP,
    /** Also changes things. */
    ADMIN;

    public boolean includes(Role other) {
        return compareTo(other) >= 0;
    }

    /** As it is written in a token file. */
    public String word() {
        return name().toLowerCase(Locale.ROOT);
    }
}
