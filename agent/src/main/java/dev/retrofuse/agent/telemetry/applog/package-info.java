/** Defined against the app's copy of SLF4J. */
@NullMarked
package dev.retrofuse.agent.telemetry.applog;

import org.jspecify.annotations.NullMarked;
