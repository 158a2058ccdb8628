/**
 * Shares outages between JVMs through Redis or Valkey. A breaker that opens on its own failures casts a vote, Redis
 * stores and broadcasts it, and each JVM counts for itself. {@code docs/fleet.md} has the records' format.
 */
@NullMarked
package dev.retrofuse.agent.fleet;

import org.jspecify.annotations.NullMarked;
