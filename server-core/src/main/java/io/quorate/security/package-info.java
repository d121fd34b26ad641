/**
 * Who clients and peers are: the auth schemes, SASL and TLS, and the keys of zoo.cfg that set them up. Whatever can
 * wait on a file, a name server or a KDC runs on worker threads. Imports wire, host, config and client.
 */
package io.quorate.security;
