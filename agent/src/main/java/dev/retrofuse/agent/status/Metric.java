package dev.retrofuse.agent.status;

import org.jspecify.annotations.Nullable;

/** How a {@link Measurement} appears in {@code /metrics}, Micrometer and OpenTelemetry. */
public final class Metric {
    /** How a value becomes a metric. The names are OpenMetrics' types. */
    public enum Kind {
        /** A number, a boolean as 1 or 0, or a collection's size. */
        GAUGE,
        /** A number that only grows, or a map of such numbers by the value of {@link #label}. */
        COUNTER,
        /** An enum: one series for each constant, 1 for the current one and 0 for the others. */
        STATE_SET,
        /** A text, which goes in a label of a series that is always 1. */
        INFO,
        /** The latency quantiles of an {@link Observations}. */
        SUMMARY
    }

    public final Kind kind;

    /** Without the prefix {@code retrofuse_}. */
    public final String name;

    public final String help;

    /** The name of the label that tells its series of one subject apart; null if there is only one. */
    final @Nullable String label;

    /** That label's value, where several measurements share one metric. */
    final @Nullable String outcome;

    private Metric(Kind kind, String name, String help, @Nullable String label, @Nullable String outcome) {
        this.kind = kind;
        this.name = name;
        this.help = help;
        this.label = label;
        this.outcome = outcome;
    }

    static Metric gauge(String name, String help) {
        return new Metric(Kind.GAUGE, name, help, null, null);
    }

    static Metric counter(String name, String help) {
        return new Metric(Kind.COUNTER, name, help, null, null);
    }

    static Metric counters(String name, String label, String help) {
        return new Metric(Kind.COUNTER, name, help, label, null);
    }

    static Metric stateSet(String name, String label, String help) {
        return new Metric(Kind.STATE_SET, name, help, label, null);
    }

    static Metric info(String name, String label, String help) {
        return new Metric(Kind.INFO, name, help, label, null);
    }

    static Metric summary(String name, String help) {
        return new Metric(Kind.SUMMARY, name, help, "quantile", null);
    }

    /** As Micrometer and OpenTelemetry name it. Their Prometheus exporters turn that back into {@link #name}. */
    public String dottedName() {
        return "retrofuse." + name.replaceFirst("_total$", "").replace('_', '.');
    }

    Metric withOutcome(String value) {
        return new Metric(kind, name, help, "outcome", value);
    }
}
