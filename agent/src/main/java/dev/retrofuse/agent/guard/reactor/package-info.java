/**
 * {@code Mono} and {@code Flux}. The agent ships no Reactor: these classes are defined again for each copy of it, in a
 * loader that sees that copy, and so use only what the rest of the agent makes public.
 */
@NullMarked
package dev.retrofuse.agent.guard.reactor;

import org.jspecify.annotations.NullMarked;
