/** {@code hedge}. */
@NullMarked
package dev.retrofuse.agent.guard.hedge;

import org.jspecify.annotations.NullMarked;
