package io.quorate.client.session;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.carrotsearch.hppc.LongHashSet;
import io.quorate.replica.PasswordState;
import io.quorate.tree.DataTree;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Which password a session is given, and which ones resume it, as far as this node's tree has come. */
public final class Keyring {
    private final PasswordSource source;
    private final Availability availability;
    private final Map<String, SessionPasswords> byKey = new HashMap<>();
    private PasswordState stored;

    /** During a change, the sessions that may still hold an older password. It errs towards too many. */
    private LongHashSet behind = new LongHashSet();

    public Keyring(PasswordSource source, Availability availability) {
        this.source = source;
        this.availability = availability;
        stored = PasswordState.of(availability.tree());
        restart();
    }

    /** To be called when the tree may hold another state. */
    public void reload() {
        PasswordState before = stored;
        stored = PasswordState.of(availability.tree());
        if (stored.step() != before.step() || !stored.keys().equals(before.keys())) {
            restart();
        }
    }

    /** Forgets which sessions were known to hold the present password. */
    public void restart() {
        DataTree tree = availability.tree();
        byKey.clear();
        behind = new LongHashSet();
        if (stored.isChanging()) {
            tree.sessions().keySet().forEach(behind::add);
        }
    }

    public PasswordState state() {
        return stored.at(availability.tree().lastZxid());
    }

    public boolean isFixed() {
        return source instanceof PasswordSource.Fixed;
    }

    public String currentKey() {
        return isFixed() ? PasswordState.NO_KEY : state().currentKey();
    }

    public byte[] password(String key, long session) {
        if (source instanceof PasswordSource.Fixed fixed) {
            return fixed.passwords().of(session);
        }
        return byKey.computeIfAbsent(key, Keyring::passwordsOf).of(session);
    }

    private static SessionPasswords passwordsOf(String key) {
        return key.equals(PasswordState.NO_KEY)
                ? SessionPasswords.derived()
                : SessionPasswords.keyed(key.getBytes(US_ASCII));
    }

    /** Whether the request has a password that resumes its session. A local session has only ever had {@code localKey}. */
    public boolean accepts(ConnectRequest request, @Nullable String localKey) {
        List<String> keys = localKey != null ? List.of(localKey) : state().acceptedKeys(isBehind(request.session));
        return keys.stream().anyMatch(key -> request.hasPassword(password(key, request.session)));
    }

    public boolean isBehind(long session) {
        return behind.contains(session);
    }

    public int sessionsBehind() {
        return behind.size();
    }

    /** The session's client holds the present password, or the session has ended. */
    public void settled(long session) {
        behind.remove(session);
    }
}
