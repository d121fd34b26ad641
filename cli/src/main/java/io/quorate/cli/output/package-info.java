/** What a command says: results, tables, JSON, progress, errors and exit codes. Any thread; imports nothing of the CLI. */
package io.quorate.cli.output;
