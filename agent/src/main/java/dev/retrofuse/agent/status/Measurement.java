package dev.retrofuse.agent.status;

import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One value that the agent reports: as a field of {@code /status}, as a metric, or as both. {@link Measurements} declares
 * them all.
 *
 * @param <T> what it is read from, such as a rule
 */
public final class Measurement<T> {
    /** Its name in {@code /status}; null if it is only a metric. */
    public final @Nullable String field;

    /** Null if it is only in {@code /status}. */
    public final @Nullable Metric metric;

    private final Function<T, ? extends @Nullable Object> reader;

    private Measurement(
            @Nullable String field, @Nullable Metric metric, Function<T, ? extends @Nullable Object> reader) {
        this.field = field;
        this.metric = metric;
        this.reader = reader;
    }

    static <T> Measurement<T> field(String field, Function<T, ? extends @Nullable Object> reader) {
        return new Measurement<>(field, null, reader);
    }

    static <T> Measurement<T> field(String field, Function<T, ? extends @Nullable Object> reader, Metric metric) {
        return new Measurement<>(field, metric, reader);
    }

    static <T> Measurement<T> metricOnly(Function<T, ? extends @Nullable Object> reader, Metric metric) {
        return new Measurement<>(null, metric, reader);
    }

    /** Where this is null, the field is too, and the metric has no series. */
    public @Nullable Object read(T subject) {
        return reader.apply(subject);
    }
}
