/** {@code retry}. */
@NullMarked
package dev.retrofuse.agent.guard.retry;

import org.jspecify.annotations.NullMarked;
