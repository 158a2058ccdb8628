/** Follows a path such as {@code args[0].uri.host} through the objects of a call. */
@NullMarked
package dev.retrofuse.agent.link.path;

import org.jspecify.annotations.NullMarked;
