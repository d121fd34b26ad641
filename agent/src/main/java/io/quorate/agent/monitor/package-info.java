/**
 * What a node says of itself: its view, four-letter words, the AdminServer's commands and metrics. It reads immutable
 * records from the replica thread, and formats them on threads of its own.
 */
package io.quorate.agent.monitor;
