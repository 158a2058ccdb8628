/**
 * The command line. It runs in a JVM of its own, where there is no agent: nothing here may reach the bridge, or a class
 * that extends one of the bridge's.
 */
@NullMarked
package dev.retrofuse.agent.cli;

import org.jspecify.annotations.NullMarked;
