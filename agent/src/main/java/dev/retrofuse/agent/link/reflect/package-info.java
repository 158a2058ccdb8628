/** Finds and calls the app's classes and methods. Every other package of {@code link} builds on it. */
@NullMarked
package dev.retrofuse.agent.link.reflect;

import org.jspecify.annotations.NullMarked;
