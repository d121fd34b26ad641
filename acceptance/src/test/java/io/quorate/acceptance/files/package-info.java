/** Data files on real processes: Apache's under Quorate and the reverse, damaged ones, backups and the inspectors. */
package io.quorate.acceptance.files;
