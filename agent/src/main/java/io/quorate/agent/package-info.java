/** A node's process: its entry point, its life cycle, and the agent's orders. It wires the packages below it. */
package io.quorate.agent;
