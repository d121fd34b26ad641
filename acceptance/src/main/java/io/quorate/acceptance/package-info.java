/**
 * Tests of the whole product, all of them under {@code src/test}. This file gives the module the class directory that
 * Maven's compiler and jar plugins expect.
 */
package io.quorate.acceptance;
