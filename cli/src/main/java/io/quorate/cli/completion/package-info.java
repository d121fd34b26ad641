/**
 * What may be typed where, read from the commands' own declarations, and the completion scripts made from it. Any
 * thread. May import the CLI frame.
 */
package io.quorate.cli.completion;
