/** What the libraries that speak Reactive Streams share. For one that speaks {@code Flow}, the types are renamed. */
@NullMarked
package dev.retrofuse.agent.guard.async.streams;

import org.jspecify.annotations.NullMarked;
