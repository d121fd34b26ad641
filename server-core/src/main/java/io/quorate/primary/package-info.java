/**
 * What only a leader or a standalone server does: judging writes, and expiring sessions and znodes. Runs on the
 * replica thread. Deterministic; imports wire, txn and tree.
 */
package io.quorate.primary;
