/** Links a {@code method} fallback to the overload to call, and a {@code value} fallback to its object. */
@NullMarked
package dev.retrofuse.agent.link.fallback;

import org.jspecify.annotations.NullMarked;
