package dev.retrofuse.agent.status;

import static java.util.Collections.emptyMap;
import static java.util.Collections.singletonMap;
import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One number of the {@link Measurements}, with its labels. Every exporter of metrics works from these. Two are equal if
 * they are the same number of the same object, so a key that was evicted and has come back has new ones.
 */
public final class Series {
    /** The label's value under which a summary has its number of calls. */
    private static final String COUNT = "count";

    /** Stands for the label's value in a metric that has no label. */
    private static final String ONLY = "";

    public final Metric metric;
    public final Map<String, String> labels;

    /** As it was when it was listed. NaN for a gauge that has no value at present. */
    public final double value;

    private final Subject subject;
    private final String which;
    private final Supplier<@Nullable Object> source;

    private Series(Metric metric, Subject subject, String which, double value, Supplier<@Nullable Object> source) {
        this.metric = metric;
        this.labels = new LinkedHashMap<>(subject.labels);
        this.subject = subject;
        this.which = which;
        this.value = value;
        this.source = source;
        if (metric.label != null) {
            labels.put(metric.label, which);
        }
    }

    /** Those of one breaker are read together, so they agree with each other. */
    public static List<Series> listOf(AgentRegistry registry) {
        List<Series> all = new ArrayList<>();
        add(all, Measurements.AGENT, () -> registry, new Subject(registry));
        for (BreakerView breaker : registry.breakers()) {
            Subject subject = new Subject(breaker).with("name", breaker.name());
            add(all, Measurements.BREAKER, () -> new BreakerSample(breaker), subject);
            add(all, Measurements.AUTO, breaker::auto, subject);
            add(all, Measurements.OBSERVATIONS, breaker::observations, subject);
        }
        for (RuleStatus rule : registry.rules()) {
            add(all, Measurements.RULE, () -> rule, new Subject(rule).with("rule", rule.name()));
            for (FallbackCounts counts : rule.fallbacks()) {
                Subject entry = new Subject(counts).with("rule", rule.name()).with("fallback", counts.label);
                add(all, Measurements.FALLBACK, () -> counts, entry);
            }
        }
        FleetView fleet = registry.fleet();
        if (fleet != null) {
            add(all, Measurements.FLEET, () -> fleet, new Subject(fleet).with("group", fleet.group()));
        }
        return all;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Series
                && metric == ((Series) other).metric
                && subject.object == ((Series) other).subject.object
                && which.equals(((Series) other).which);
    }

    @Override
    public int hashCode() {
        return Objects.hash(metric, System.identityHashCode(subject.object), which);
    }

    /** Reads it again. */
    public double currentValue() {
        return numbers(metric, source.get()).getOrDefault(which, Double.NaN);
    }

    /** Whether it is a summary's number of calls, and not one of its quantiles. */
    public boolean isCount() {
        return metric.kind == Metric.Kind.SUMMARY && which.equals(COUNT);
    }

    static String labelOf(Enum<?> state) {
        return state.name().toLowerCase(Locale.ROOT);
    }

    private static <T> void add(
            List<Series> all, List<Measurement<T>> measurements, Supplier<@Nullable T> source, Subject owner) {
        T subject = source.get();
        for (Measurement<T> measurement : measurements) {
            Metric metric = measurement.metric;
            if (metric != null && subject != null) {
                Supplier<@Nullable Object> readAgain = () -> {
                    T current = source.get();
                    return current == null ? null : measurement.read(current);
                };
                numbers(metric, measurement.read(subject))
                        .forEach((which, value) -> all.add(new Series(metric, owner, which, value, readAgain)));
            }
        }
    }

    /** A measurement's value as numbers, by the value of the metric's label. */
    private static Map<String, Double> numbers(Metric metric, @Nullable Object value) {
        if (value == null) {
            return metric.kind == Metric.Kind.GAUGE ? singletonMap(ONLY, Double.NaN) : emptyMap();
        }
        Map<String, Double> numbers = new LinkedHashMap<>();
        if (metric.kind == Metric.Kind.STATE_SET) {
            for (Enum<?> state : ((Enum<?>) value).getDeclaringClass().getEnumConstants()) {
                numbers.put(labelOf(state), toNumber(state.equals(value)));
            }
        } else if (metric.kind == Metric.Kind.INFO) {
            numbers.put(value.toString(), 1.0);
        } else if (metric.kind == Metric.Kind.SUMMARY) {
            Observations seen = (Observations) value;
            for (double quantile : new double[] {0.5, 0.9, 0.99, 1}) {
                numbers.put(String.valueOf(quantile), seen.latency(quantile).toNanos() / 1e9);
            }
            numbers.put(COUNT, toNumber(seen.calls()));
        } else if (value instanceof Map) {
            ((Map<?, ?>) value)
                    .forEach((which, count) -> numbers.put(String.valueOf(which), toNumber(requireNonNull(count))));
        } else {
            numbers.put(metric.outcome == null ? ONLY : metric.outcome, toNumber(value));
        }
        return numbers;
    }

    private static double toNumber(Object value) {
        if (value instanceof Boolean) {
            return (Boolean) value ? 1 : 0;
        }
        return value instanceof Collection ? ((Collection<?>) value).size() : ((Number) value).doubleValue();
    }

    /** Escapes unpaired surrogates. UTF-8 writes each as "?", and two keys with the same label fail the scrape. */
    private static String encodable(String text) {
        StringBuilder whole = new StringBuilder();
        text.codePoints().forEach(point -> {
            if (Character.getType(point) == Character.SURROGATE) {
                whole.append("\\u").append(Integer.toHexString(point));
            } else {
                whole.appendCodePoint(point);
            }
        });
        return whole.toString();
    }

    /** A breaker, a rule or the like, and the labels that name it. */
    private static final class Subject {
        final Object object;
        final Map<String, String> labels = new LinkedHashMap<>();

        Subject(Object object) {
            this.object = object;
        }

        Subject with(String label, String value) {
            labels.put(label, encodable(value));
            return this;
        }
    }
}
