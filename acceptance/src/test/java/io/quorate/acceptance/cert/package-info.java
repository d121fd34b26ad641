/** Certificates, authorities and tokens, replaced in clusters that serve. */
package io.quorate.acceptance.cert;
