/** What the agent knows of other libraries: their async types, their lazy results, and Spring's beans. */
@NullMarked
package dev.retrofuse.agent.link.library;

import org.jspecify.annotations.NullMarked;
