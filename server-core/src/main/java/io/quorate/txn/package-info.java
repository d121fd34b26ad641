/** Transactions and the requests that become them. Used on any thread; imports wire. */
package io.quorate.txn;
