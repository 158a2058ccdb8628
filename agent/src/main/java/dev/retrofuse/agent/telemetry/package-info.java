/** Shows the agent's work in the app's own tools: its traces, meters, health page and log, and the flight recorder. */
@NullMarked
package dev.retrofuse.agent.telemetry;

import org.jspecify.annotations.NullMarked;
