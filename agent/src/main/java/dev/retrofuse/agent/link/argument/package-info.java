/** Finds the arguments that a call uses up, such as streams, which a retry or a hedge must not send again. */
@NullMarked
package dev.retrofuse.agent.link.argument;

import org.jspecify.annotations.NullMarked;
