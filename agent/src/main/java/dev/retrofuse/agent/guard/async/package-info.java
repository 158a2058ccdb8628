/** The adapters for async return types. */
@NullMarked
package dev.retrofuse.agent.guard.async;

import org.jspecify.annotations.NullMarked;
