/**
 * Circuit breakers and fallback chains: the ones that the Retrofuse agent runs, and the same ones built by hand.
 *
 * <p>An app needs none of this to be protected; the agent does that from its config. Use this package to
 *
 * <ul>
 *   <li>read or force the agent's breakers, for a health endpoint or an admin page: {@link
 *       dev.retrofuse.BreakerRegistry};
 *   <li>catch what the agent throws: {@link dev.retrofuse.CallRejectedException} and {@link
 *       dev.retrofuse.CallTimeoutException};
 *   <li>guard new code directly, with or without the agent: {@link dev.retrofuse.CircuitBreaker} and {@link
 *       dev.retrofuse.FallbackChain}.
 * </ul>
 *
 * <p>Start with {@link dev.retrofuse.CircuitBreaker}, which explains the model. All types but the builders are safe to
 * share between threads, and all exceptions are unchecked.
 */
@NullMarked
package dev.retrofuse;

import org.jspecify.annotations.NullMarked;
