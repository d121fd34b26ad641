/** Quorate beside Apache ZooKeeper, as described in docs/performance.md. Start at {@code BenchmarkTest}. */
package io.quorate.acceptance.benchmark;
