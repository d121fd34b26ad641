/** Rolls, changes of members, upgrades and the demo, through the command line and on real processes. */
package io.quorate.acceptance.ops;
