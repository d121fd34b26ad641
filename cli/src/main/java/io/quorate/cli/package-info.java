/**
 * The frame that every command runs in: parsing, the invocation and error reporting. It runs on the caller's thread,
 * imports {@code output} and {@code context}, and knows the commands by name only, so that just one is loaded.
 */
package io.quorate.cli;
