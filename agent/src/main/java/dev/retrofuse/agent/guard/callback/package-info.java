/** Methods that answer through a {@code callback} argument. */
@NullMarked
package dev.retrofuse.agent.guard.callback;

import org.jspecify.annotations.NullMarked;
