/** What the agent needs from the JVM beyond ordinary Java, and its log. Any package but config and boot may use it. */
@NullMarked
package dev.retrofuse.agent.jvm;

import org.jspecify.annotations.NullMarked;
