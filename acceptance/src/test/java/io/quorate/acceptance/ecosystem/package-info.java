/** Programs that others wrote for ZooKeeper, run against Quorate: Curator's tests, Kafka, and Apache's own clients. */
package io.quorate.acceptance.ecosystem;
