/** {@code once-per} and {@code set-up}, for clients that spread one request over several methods. */
@NullMarked
package dev.retrofuse.agent.guard.request;

import org.jspecify.annotations.NullMarked;
