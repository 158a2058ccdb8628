/** The one state machine behind the API and the agent. Not for users: it changes without notice. */
@NullMarked
package dev.retrofuse.internal;

import org.jspecify.annotations.NullMarked;
