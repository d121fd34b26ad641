/**
 * The interactive shell, on JLine, and scripts. Commands run on the shell's thread; one other thread watches the
 * cluster for the prompt. May import the CLI frame, the cluster view, the znode commands, completion and playbooks.
 */
package io.quorate.cli.shell;
