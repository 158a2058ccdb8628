/** The MBeans of the domain {@code dev.retrofuse}. They use open types only, so a client needs no jar of ours. */
@NullMarked
package dev.retrofuse.agent.jmx;

import org.jspecify.annotations.NullMarked;
