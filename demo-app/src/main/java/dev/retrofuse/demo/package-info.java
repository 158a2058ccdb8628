/** Plays an outage against the price service from outside, over HTTP, and prints what its users got. */
@NullMarked
package dev.retrofuse.demo;

import org.jspecify.annotations.NullMarked;
