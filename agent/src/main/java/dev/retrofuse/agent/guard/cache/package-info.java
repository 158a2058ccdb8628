/** {@code idempotency} and {@code last-good}. */
@NullMarked
package dev.retrofuse.agent.guard.cache;

import org.jspecify.annotations.NullMarked;
