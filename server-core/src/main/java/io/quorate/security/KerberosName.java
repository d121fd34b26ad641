package io.quorate.security;

import org.jspecify.annotations.Nullable;

/** A principal, {@code service[/host][@realm]}. */
record KerberosName(
        String service, @Nullable String host, @Nullable String realm) {

    static KerberosName parse(String principal) {
        int at = principal.lastIndexOf('@');
        String[] parts = (at < 0 ? principal : principal.substring(0, at)).split("/", 2);
        return new KerberosName(
                parts[0], parts.length > 1 ? parts[1] : null, at < 0 ? null : principal.substring(at + 1));
    }
}
