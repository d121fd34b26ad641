/** What clients and peers meet at real servers' ports: leader changes, limits, modes, TLS and SASL. */
package io.quorate.acceptance.clients;
