/** The adapters for Mutiny 1. They serve later versions as well, with {@code Flow}'s types put in as they are loaded. */
@NullMarked
package dev.retrofuse.agent.guard.async.mutiny;

import org.jspecify.annotations.NullMarked;
