/** Declares settings and reads their values, and reports those that are unknown, missing or wrong. */
@NullMarked
package dev.retrofuse.agent.config.read;

import org.jspecify.annotations.NullMarked;
