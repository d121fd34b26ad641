/** Records what clients see while real servers suffer faults, and checks it against ZooKeeper's promises. */
package io.quorate.acceptance.history;
