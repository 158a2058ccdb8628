/** Results that come later, cancellation, the timer and the workers. It knows nothing of calls. */
@NullMarked
package dev.retrofuse.agent.guard.concurrent;

import org.jspecify.annotations.NullMarked;
