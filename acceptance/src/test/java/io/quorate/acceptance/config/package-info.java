/** Settings as an operator sees them, and as they travel from Apache to Quorate and back. */
package io.quorate.acceptance.config;
