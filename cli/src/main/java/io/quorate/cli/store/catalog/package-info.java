/**
 * What the names in a store say: which points it can restore, from which objects, and which objects it can do without.
 * It is pure, and runs on its caller's thread.
 */
package io.quorate.cli.store.catalog;
