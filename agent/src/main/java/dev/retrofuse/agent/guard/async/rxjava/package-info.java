/** The adapters for RxJava 3. They serve RxJava 2 as well, with its packages' names put in as they are loaded. */
@NullMarked
package dev.retrofuse.agent.guard.async.rxjava;

import org.jspecify.annotations.NullMarked;
