/** The adapters for Reactor. Each copy of Reactor in the JVM gets its own copy of these classes, linked against it. */
@NullMarked
package dev.retrofuse.agent.guard.async.reactor;

import org.jspecify.annotations.NullMarked;
