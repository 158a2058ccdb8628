/** Links what counts as a failure, and builds the exceptions that the agent throws to the app. */
@NullMarked
package dev.retrofuse.agent.link.outcome;

import org.jspecify.annotations.NullMarked;
