/**
 * Ships a cluster's history to a store as it is committed. Each part takes one step at a time, and is handed its clock, its
 * nodes and its store, so a simulation can drive it. {@code Follower} alone owns threads, one for each part.
 */
package io.quorate.cli.backup.follow;
