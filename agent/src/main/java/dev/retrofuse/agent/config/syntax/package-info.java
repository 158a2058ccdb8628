/** Turns YAML or JSON into a tree of nodes that know their file and line, within the limits on size. */
@NullMarked
package dev.retrofuse.agent.config.syntax;

import org.jspecify.annotations.NullMarked;
