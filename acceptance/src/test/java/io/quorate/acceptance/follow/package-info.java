/** {@code backup --follow} on real processes: clusters, stores and the command itself. */
package io.quorate.acceptance.follow;
