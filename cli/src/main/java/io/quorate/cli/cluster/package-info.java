/**
 * Looking at a cluster and talking to its nodes, Quorate's and Apache's. {@link io.quorate.cli.cluster.Cluster} belongs
 * to one thread and asks nodes from others; the views it returns are immutable. Imports the frame and the agent's API.
 */
package io.quorate.cli.cluster;
