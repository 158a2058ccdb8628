/** {@code inject}. */
@NullMarked
package dev.retrofuse.agent.guard.inject;

import org.jspecify.annotations.NullMarked;
