/** How full the app's thread pools are. */
@NullMarked
package dev.retrofuse.agent.guard.pool;

import org.jspecify.annotations.NullMarked;
