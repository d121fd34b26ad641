/** One node as its surroundings see it: the launcher, monitoring, the files that init writes, and the packages. */
package io.quorate.acceptance.node;
