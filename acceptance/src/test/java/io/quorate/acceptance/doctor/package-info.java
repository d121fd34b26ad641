/** Causes real incidents on real clusters, and asks {@code doctor} and its companions about them. */
package io.quorate.acceptance.doctor;
