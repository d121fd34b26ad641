/** The {@code diag} commands: figures on collections, log syncs and clients. They run on the command's thread. */
package io.quorate.cli.doctor.diag;
