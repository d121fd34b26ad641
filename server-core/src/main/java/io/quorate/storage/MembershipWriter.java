package io.quorate.storage;

import io.quorate.membership.Membership;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Keeps the dynamic configuration files. Called on the log writer's thread, in order with the store's other changes. */
public interface MembershipWriter {
    /** Returns once both would survive a power cut. */
    void save(Membership active, @Nullable Membership pending) throws IOException;
}
