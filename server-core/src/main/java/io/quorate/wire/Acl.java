package io.quorate.wire;

import java.util.List;

/** One entry of a znode's access control list. */
public record Acl(int perms, Identity identity) {
    public static final int READ = 1;
    public static final int WRITE = 2;
    public static final int CREATE = 4;
    public static final int DELETE = 8;
    public static final int ADMIN = 16;
    public static final int ALL = 31;

    public static final List<Acl> OPEN = List.of(new Acl(ALL, Identity.ANYONE));
}
