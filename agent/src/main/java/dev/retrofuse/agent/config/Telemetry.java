package dev.retrofuse.agent.config;

/** The values of {@code telemetry}. */
public enum Telemetry {
    OPENTELEMETRY,
    MICROMETER
}
