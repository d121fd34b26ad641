/**
 * The paths and JSON documents of the agent's API, shared by the agent and the CLI. Immutable values, for any thread.
 * Zxids are strings as {@link io.quorate.wire.Zxid#hex} spells them.
 */
package io.quorate.agent.api;
