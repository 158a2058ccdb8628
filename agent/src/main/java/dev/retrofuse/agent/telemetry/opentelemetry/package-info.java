/** Defined against the app's copy of OpenTelemetry's API, or against its agent's. */
@NullMarked
package dev.retrofuse.agent.telemetry.opentelemetry;

import org.jspecify.annotations.NullMarked;
