/** The read-only HTTP endpoint: the dashboard, the status as JSON, and Prometheus metrics. */
@NullMarked
package dev.retrofuse.agent.http;

import org.jspecify.annotations.NullMarked;
