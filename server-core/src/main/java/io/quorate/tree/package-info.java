/**
 * The replicated state: znodes, ACLs, global sessions, quotas and their digest. It belongs to the replica thread,
 * except for frozen images. Deterministic; imports wire and txn.
 */
package io.quorate.tree;
