package io.quorate.wire;

/** Who a connection has proved to be, or whom an ACL entry names. */
public record Identity(String scheme, String id) {
    public static final Identity ANYONE = new Identity("world", "anyone");

    /** Passes every permission check. */
    public static final Identity SUPER = new Identity("super", "");
}
