package dev.retrofuse.agent.status;

import org.jspecify.annotations.Nullable;

/** How a {@link Measurement} appears in {@code /metrics}. */
public final class Metric {
    /** How a value becomes a metric. The names are OpenMetrics' types. */
    public enum Kind {
        /** A number, a boolean as 1 or 0, or a collection's size. */
        GAUGE,
        /** A number that only grows. */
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

    /** The value of the {@code outcome} label, where several measurements share one metric. */
    public final @Nullable String outcome;

    private Metric(Kind kind, String name, String help, @Nullable String outcome) {
        this.kind = kind;
        this.name = name;
        this.help = help;
        this.outcome = outcome;
    }

    static Metric gauge(String name, String help) {
        return new Metric(Kind.GAUGE, name, help, null);
    }

    public static Metric counter(String name, String help) {
        return new Metric(Kind.COUNTER, name, help, null);
    }

    static Metric stateSet(String name, String help) {
        return new Metric(Kind.STATE_SET, name, help, null);
    }

    static Metric info(String name, String help) {
        return new Metric(Kind.INFO, name, help, null);
    }

    static Metric summary(String name, String help) {
        return new Metric(Kind.SUMMARY, name, help, null);
    }

    Metric withOutcome(String value) {
        return new Metric(kind, name, help, value);
    }
}
