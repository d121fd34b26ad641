package io.quorate.client.session;

import java.util.random.RandomGenerator;

/** Where a node's session passwords come from. */
public sealed interface PasswordSource {
    /** The cluster decides, and this node makes a key from {@code secure} if it leads. */
    record Cluster(RandomGenerator secure) implements PasswordSource {}

    /** Always these, as with an operator's secret. The cluster keys nothing by itself while it has such a node. */
    record Fixed(SessionPasswords passwords) implements PasswordSource {}
}
