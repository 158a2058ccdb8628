/**
 * What happens to one call. A {@link dev.retrofuse.agent.guard.Binding} takes it from the advice, and a {@link
 * dev.retrofuse.agent.guard.Guard} passes it through its rule's steps, outermost first: idempotency, fallbacks, retry,
 * breaker and limits, timeout, injected fault, body.
 *
 * <p>Each step is written once for blocking and async methods, against {@link dev.retrofuse.agent.guard.Pending}. The
 * app's exceptions travel as values, in an {@link dev.retrofuse.agent.guard.Outcome}; anything that a step throws is a
 * fault in the agent.
 */
@NullMarked
package dev.retrofuse.agent.guard;

import org.jspecify.annotations.NullMarked;
