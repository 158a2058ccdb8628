/**
 * Turns the config's names into handles, against the app's own class loader: fallbacks, paths and exception types. A
 * method links on its first call, never while a class is loading. What does not link becomes one of its rule's problems,
 * and the rest of the rule goes on working.
 */
@NullMarked
package dev.retrofuse.agent.link;

import org.jspecify.annotations.NullMarked;
