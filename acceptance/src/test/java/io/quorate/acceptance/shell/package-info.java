/** The znode commands, the shell and playbooks, against real servers. */
package io.quorate.acceptance.shell;
