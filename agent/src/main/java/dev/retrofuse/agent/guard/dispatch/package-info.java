/** The way from the advice into the kernel: the inline path for a healthy call, and the pipeline for all else. */
@NullMarked
package dev.retrofuse.agent.guard.dispatch;

import org.jspecify.annotations.NullMarked;
