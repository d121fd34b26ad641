/** Status, restarts, upgrades and contexts. Runs on the command's thread; imports {@code cluster} and {@code plan}. */
package io.quorate.cli.ops;
