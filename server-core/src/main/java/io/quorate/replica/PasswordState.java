package io.quorate.replica;

import io.quorate.tree.DataTree;
import io.quorate.tree.SealedZnode;
import io.quorate.txn.Txn;
import io.quorate.wire.Zxid;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Which session passwords the cluster hands out and accepts. The leader writes it into the tree.
 *
 * @param step counts the changes of phase
 * @param epoch that of the last leader to write it. Unless it is open, each leader writes it before anything else
 * @param keys those whose passwords a client may hold, the newest first
 */
public record PasswordState(Phase phase, long step, long epoch, List<String> keys) {
    /** Stands for Apache's passwords, which have no key. */
    public static final String NO_KEY = "";

    private static final PasswordState INITIAL = new PasswordState(Phase.OPEN, 0, 0, List.of());

    /** Keys pile up only while every change is cut short by the next. */
    private static final int MAX_KEYS = 16;

    /** A node is <i>foreign</i> if it cannot check keyed passwords: Apache, an earlier release, or one with a secret. */
    public enum Phase {
        /** Every session has Apache's password. */
        OPEN,
        /** Keyed passwords are handed out. An older one is good for a session that may still hold it. */
        KEYING,
        /** Only keyed passwords are good. */
        KEYED,
        /** Apache's passwords are handed out, while a foreign node waits. */
        UNKEYING,
        /** A foreign node could not be kept waiting. Every password is good, and no client is sent to fetch another. */
        MIXED
    }

    /** As it holds for this tree. */
    public static PasswordState of(DataTree tree) {
        return parse(SealedZnode.PASSWORDS.read(tree)).at(tree.lastZxid());
    }

    /** As it will hold once the tail has been applied. */
    public static PasswordState after(DataTree tree, Iterable<Txn> tail) {
        String text = SealedZnode.PASSWORDS.read(tree);
        long lastZxid = tree.lastZxid();
        for (Txn txn : tail) {
            String written = SealedZnode.PASSWORDS.writtenBy(txn);
            text = written != null ? written : text;
            lastZxid = txn.zxid();
        }
        return parse(text).at(lastZxid);
    }

    /** A later epoch that did not begin by writing the state had a foreign leader, which handed out Apache's passwords. */
    public PasswordState at(long lastZxid) {
        boolean passedOver = keepsOutForeigners() && Zxid.epoch(lastZxid) != epoch;
        return passedOver ? new PasswordState(Phase.MIXED, step, epoch, keys) : this;
    }

    /** Whether a foreign node has to wait, since it would tell some client that its session has expired. */
    public boolean keepsOutForeigners() {
        return phase != Phase.OPEN && phase != Phase.MIXED;
    }

    /** Whether clients are being given other passwords than they had. */
    public boolean isChanging() {
        return phase == Phase.KEYING || phase == Phase.UNKEYING;
    }

    /** The key of the passwords that are handed out. */
    public String currentKey() {
        return phase == Phase.KEYING || phase == Phase.KEYED ? keys.get(0) : NO_KEY;
    }

    /** The keys of the passwords that resume a session. */
    public List<String> acceptedKeys(boolean mayHoldOlder) {
        return phase == Phase.KEYED || (phase == Phase.KEYING && !mayHoldOlder)
                ? List.of(currentKey())
                : Stream.concat(Stream.of(NO_KEY), keys.stream()).toList();
    }

    /** A foreign node may have shown the last key to a super user, so each keying takes a new one. */
    public PasswordState enter(Phase next, long leaderEpoch, Supplier<String> newKey) {
        if (next == phase) {
            return new PasswordState(phase, step, leaderEpoch, keys);
        }
        List<String> kept = switch (next) {
            case OPEN -> List.of();
            case KEYING ->
                Stream.concat(Stream.of(newKey.get()), keys.stream())
                        .limit(MAX_KEYS)
                        .toList();
            case KEYED -> List.of(currentKey());
            case UNKEYING, MIXED -> keys;
        };
        return new PasswordState(next, step + 1, leaderEpoch, kept);
    }

    /** What the tree holds. It is a secret. */
    public String text() {
        return phase + "," + step + "," + epoch + "," + String.join(",", keys);
    }

    /** What cannot be read counts as open, so that the leader writes it anew. */
    private static PasswordState parse(@Nullable String text) {
        if (text == null) {
            return INITIAL;
        }
        try {
            List<String> words = List.of(text.split(",", 0));
            PasswordState state = new PasswordState(
                    Phase.valueOf(words.get(0)),
                    Long.parseLong(words.get(1)),
                    Long.parseLong(words.get(2)),
                    words.subList(3, words.size()));
            return state.keepsOutForeigners() && state.keys.isEmpty() ? INITIAL : state;
        } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
            return INITIAL;
        }
    }

    /** Without the keys. */
    @Override
    public String toString() {
        return phase + " at step " + step + " in epoch " + epoch;
    }
}
