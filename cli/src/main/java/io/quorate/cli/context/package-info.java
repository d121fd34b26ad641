/** Which cluster a command addresses and with what credentials, and the saved contexts. Imports only {@code output}. */
package io.quorate.cli.context;
