/**
 * The commands that find causes. Each gathers {@code evidence}, from {@code live} nodes, from {@code logs} or from a
 * bundle, and prints what the {@code rules} make of it. They run on the command's thread.
 */
package io.quorate.cli.doctor;
