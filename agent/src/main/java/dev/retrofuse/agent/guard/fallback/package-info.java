/** {@code fallbacks}. */
@NullMarked
package dev.retrofuse.agent.guard.fallback;

import org.jspecify.annotations.NullMarked;
