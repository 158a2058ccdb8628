/** The benchmarks behind {@code docs/performance.md}. Each main class runs from the root of the checkout. */
@NullMarked
package dev.retrofuse.benchmarks;

import org.jspecify.annotations.NullMarked;
