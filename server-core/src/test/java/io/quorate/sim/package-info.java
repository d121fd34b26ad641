/**
 * The production replica, storage and client service over a fake clock, network and disk, on one thread and from one
 * seed. {@link io.quorate.sim.World} is the cluster, {@link io.quorate.sim.Oracle} holds the invariants, and a {@link
 * io.quorate.sim.Storm} or a {@link io.quorate.sim.Scenario} decides what goes wrong.
 */
package io.quorate.sim;
