/** {@code max-concurrent} and {@code rate-limit}. */
@NullMarked
package dev.retrofuse.agent.guard.limit;

import org.jspecify.annotations.NullMarked;
