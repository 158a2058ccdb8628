/** The method that is being linked, what it returns, and where its rule's problems are reported. */
@NullMarked
package dev.retrofuse.agent.link.method;

import org.jspecify.annotations.NullMarked;
