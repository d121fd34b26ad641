/** Real servers that are killed, wiped or given bad disks and names, and must lose nothing that they acknowledged. */
package io.quorate.acceptance.crash;
