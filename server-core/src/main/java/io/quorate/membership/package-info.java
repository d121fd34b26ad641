/** Who is in an ensemble, its text form, and quorum arithmetic. Immutable values; no name is ever resolved here. */
package io.quorate.membership;
