/** Breakers and their keys, and the one way in which a call is admitted to them and counted. */
@NullMarked
package dev.retrofuse.agent.guard.breaker;

import org.jspecify.annotations.NullMarked;
