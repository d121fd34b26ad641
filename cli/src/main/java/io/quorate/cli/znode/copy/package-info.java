/** The commands that copy subtrees, their one writer, and the format of an export. They run on the command's thread. */
package io.quorate.cli.znode.copy;
