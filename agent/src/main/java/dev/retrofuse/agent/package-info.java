/** Wires the parts together, and starts, reloads and stops them. {@code docs/architecture.md} has the map. */
@NullMarked
package dev.retrofuse.agent;

import org.jspecify.annotations.NullMarked;
