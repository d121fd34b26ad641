/** Getting a cluster's files right: {@code init} writes them and {@code config check} lints them. */
package io.quorate.cli.setup;
