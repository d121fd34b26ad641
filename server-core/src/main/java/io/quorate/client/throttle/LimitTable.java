package io.quorate.client.throttle;

import io.quorate.tree.DataTree;
import io.quorate.tree.SealedZnode;
import io.quorate.txn.WriteRequest;
import io.quorate.wire.MalformedException;
import io.quorate.wire.WireReader;
import io.quorate.wire.WireWriter;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The limits as the tree holds them: the text of {@link SealedZnode#LIMITS}. */
public final class LimitTable {
    private LimitTable() {}

    /** Null if the tree holds no table that a server has written. */
    static @Nullable List<Limit> read(DataTree tree) {
        String text = SealedZnode.LIMITS.read(tree);
        return text == null ? null : decode(text);
    }

    static List<WriteRequest> writes(DataTree tree, List<Limit> limits) {
        return SealedZnode.LIMITS.writes(tree, encode(limits));
    }

    /** One word of printable ASCII. */
    public static String encode(List<Limit> limits) {
        WireWriter out = new WireWriter().writeInt(limits.size());
        for (Limit limit : limits) {
            out.writeString(limit.name()).writeString(limit.kind().name()).writeString(limit.target());
            out.writeInt(limit.rate()).writeLong(limit.untilMillis());
        }
        return Base64.getEncoder().encodeToString(out.toByteArray());
    }

    /** Null if it is not what {@link #encode} makes. */
    public static @Nullable List<Limit> decode(String text) {
        try {
            WireReader in = new WireReader(Base64.getDecoder().decode(text));
            List<Limit> limits = new ArrayList<>();
            for (int left = in.readLength(); left > 0; left--) {
                limits.add(new Limit(
                        in.readStringOrEmpty(),
                        Limit.Kind.valueOf(in.readStringOrEmpty()),
                        in.readStringOrEmpty(),
                        in.readInt(),
                        in.readLong()));
            }
            return List.copyOf(limits);
        } catch (IllegalArgumentException | MalformedException e) {
            return null;
        }
    }
}
