/** Collects a config's errors with their places, and helps to word them. */
@NullMarked
package dev.retrofuse.agent.config.error;

import org.jspecify.annotations.NullMarked;
