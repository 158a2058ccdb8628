/** The breaker that learns what is healthy, and needs no numbers. {@code docs/auto.md} has its rules. */
@NullMarked
package dev.retrofuse.agent.guard.auto;

import org.jspecify.annotations.NullMarked;
