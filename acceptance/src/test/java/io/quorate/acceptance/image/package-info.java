/** The container image and the scripts that stand in for Apache's, and a way to run the image without an engine. */
package io.quorate.acceptance.image;
