/** Evidence for other people: the printed timeline, the HTML page and the bundle. Runs on the command's thread. */
package io.quorate.cli.doctor.report;
