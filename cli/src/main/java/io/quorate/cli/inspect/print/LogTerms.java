package io.quorate.cli.inspect.print;

import io.quorate.cli.znode.AclText;
import io.quorate.tree.SealedZnode;
import io.quorate.txn.Txn;
import io.quorate.wire.Acl;
import io.quorate.wire.ErrorCode;
import io.quorate.wire.OpCode;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** What operators call the numbers in a log. */
public final class LogTerms {
    public static final String UNKNOWN = "unknown";

    private LogTerms() {}

    public static String type(int type) {
        return switch (type) {
            case OpCode.CREATE_SESSION -> "createSession";
            case OpCode.CLOSE_SESSION -> "closeSession";
            case OpCode.ERROR -> "error";
            case OpCode.CREATE -> "create";
            case OpCode.CREATE2 -> "create2";
            case OpCode.CREATE_CONTAINER -> "createContainer";
            case OpCode.CREATE_TTL -> "createTTL";
            case OpCode.DELETE -> "delete";
            case OpCode.DELETE_CONTAINER -> "deleteContainer";
            case OpCode.SET_DATA -> "setData";
            case OpCode.SET_ACL -> "setACL";
            case OpCode.RECONFIG -> "reconfig";
            case OpCode.MULTI -> "multi";
            case OpCode.CHECK -> "check";
            default -> UNKNOWN;
        };
    }

    public static int[] types() {
        return IntStream.rangeClosed(OpCode.CLOSE_SESSION, OpCode.CREATE_TTL)
                .filter(type -> !type(type).equals(UNKNOWN))
                .toArray();
    }

    /** As ZooKeeper's exceptions spell it: {@code NodeExists}. */
    public static String error(int code) {
        ErrorCode error = ErrorCode.of(code);
        if (error == null) {
            return "Error" + code;
        }
        StringBuilder name = new StringBuilder();
        for (String word : error.name().split("_", -1)) {
            name.append(word.charAt(0)).append(word.substring(1).toLowerCase(Locale.ROOT));
        }
        return name.toString();
    }

    static List<String> acl(List<Acl> acl) {
        return acl.stream()
                .map(entry -> entry.identity().scheme() + ":"
                        + SealedZnode.withoutSecret(entry.identity().id()) + ":" + AclText.letters(entry.perms()))
                .toList();
    }

    /** Whether a closeSession came from the leader and not from the client, whose requests have a number. */
    public static boolean isExpiry(Txn closeSession) {
        return closeSession.cxid() == 0;
    }
}
