/** The kernel: a call, its attempts, their outcomes, and the pipeline of policies that they pass through. */
@NullMarked
package dev.retrofuse.agent.guard.call;

import org.jspecify.annotations.NullMarked;
