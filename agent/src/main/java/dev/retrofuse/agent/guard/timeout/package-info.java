/** {@code timeout}, in all its modes. */
@NullMarked
package dev.retrofuse.agent.guard.timeout;

import org.jspecify.annotations.NullMarked;
