/**
 * Makes a {@code value} fallback's object from what the config says. {@link dev.retrofuse.agent.link.value.ValueBinder}
 * first finds a recipe by looking at the app's classes, which {@code check} may do too; only following the recipe runs
 * the app's code. A JSON mapper does both at once, skips constructors that it has no names for, and rounds numbers.
 */
@NullMarked
package dev.retrofuse.agent.link.value;

import org.jspecify.annotations.NullMarked;
