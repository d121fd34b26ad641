/**
 * Playbooks: reading and checking their YAML, running their steps as the CLI's own commands, and the journal that lets
 * a killed run continue. Runs on the command's thread. May import the CLI frame, the cluster view and the shell's word
 * splitting.
 */
package io.quorate.cli.playbook;
