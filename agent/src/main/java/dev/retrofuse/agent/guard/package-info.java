/** What happens to one call of a protected method. {@code docs/architecture.md} has the map. */
@NullMarked
package dev.retrofuse.agent.guard;

import org.jspecify.annotations.NullMarked;
