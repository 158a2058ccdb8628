/** Defined against the app's copy of Micrometer. */
@NullMarked
package dev.retrofuse.agent.telemetry.micrometer;

import org.jspecify.annotations.NullMarked;
