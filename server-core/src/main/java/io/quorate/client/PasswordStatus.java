package io.quorate.client;

import io.quorate.replica.PasswordState.Phase;

/**
 * The session passwords, as one node sees them.
 *
 * @param fromSecret whether the node has an operator's secret, in which case the phase means nothing to it
 * @param sessionsBehind during a change, how many sessions may still hold an older password
 */
public record PasswordStatus(boolean fromSecret, Phase phase, int sessionsBehind) {}
