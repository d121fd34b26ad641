/** A cluster's own certificate authority, and the commands that issue and renew certificates. On the command's thread. */
package io.quorate.cli.cert;
