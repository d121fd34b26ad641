/**
 * The seams of a replica: what ZAB asks of storage and of the client service, what it offers them, and what it reports.
 * Calls are on the replica thread; the records may go anywhere.
 */
package io.quorate.replica;
