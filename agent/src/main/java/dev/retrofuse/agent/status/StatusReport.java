package dev.retrofuse.agent.status;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import dev.retrofuse.internal.Reading;
import dev.retrofuse.internal.Transition;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The {@link Measurements} as one JSON document, for {@code /status} and {@code status --json}. No field is left out. */
public final class StatusReport {
    private static final JsonFactory JSON = new JsonFactory();

    private final JsonGenerator out;

    private StatusReport(JsonGenerator out) {
        this.out = out;
    }

    public static String json(AgentRegistry registry) {
        return document(report -> report.status(registry));
    }

    /** The {@link Traffic} of each breaker that has had any, for {@code /history}. */
    public static String history(AgentRegistry registry) {
        synchronized (registry.traffic()) {
            return document(report -> report.traffic(registry));
        }
    }

    private static String document(Fields<StatusReport> fields) {
        StringWriter text = new StringWriter();
        try (JsonGenerator out = JSON.createGenerator(text)) {
            out.writeStartObject();
            fields.write(new StatusReport(out));
            out.writeEndObject();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return text.toString();
    }

    private void traffic(AgentRegistry registry) throws IOException {
        List<Instant> times = new ArrayList<>(registry.traffic().starts);
        int oldest = times.size() - 1;
        times.add(Instant.now());
        out.writeFieldName("times");
        value(times);
        List<BreakerView> called = registry.breakers();
        called.removeIf(breaker -> !breaker.history().traffic.hasCalls(breaker.peek()));
        objects("breakers", called, breaker -> {
            out.writeStringField("name", breaker.name());
            Reading totals = breaker.peek();
            for (Traffic.Outcome outcome : Traffic.Outcome.values()) {
                out.writeArrayFieldStart(outcome.field);
                for (int age = oldest; age >= 0; age--) {
                    out.writeNumber(breaker.history().traffic.calls(outcome, totals, age));
                }
                out.writeEndArray();
            }
        });
    }

    private void status(AgentRegistry registry) throws IOException {
        fields(Measurements.AGENT, registry);
        object("fleet", registry.fleet(), fleet -> fields(Measurements.FLEET, fleet));
        objects("breakers", registry.breakers(), this::breaker);
        objects("rules", registry.rules(), this::rule);
    }

    private void breaker(BreakerView breaker) throws IOException {
        fields(Measurements.BREAKER, new BreakerSample(breaker));
        object("settings", breaker.describeSettings(), this::settings);
        objects("transitions", breaker.history().transitions().recent, this::transition);
        object("auto", breaker.auto(), auto -> fields(Measurements.AUTO, auto));
        object("observations", breaker.observations(), seen -> fields(Measurements.OBSERVATIONS, seen));
    }

    private void rule(RuleStatus rule) throws IOException {
        fields(Measurements.RULE, rule);
        objects("fallbacks", rule.fallbacks(), counts -> fields(Measurements.FALLBACK, counts));
    }

    private void settings(Map<String, Object> settings) throws IOException {
        for (Map.Entry<String, Object> setting : settings.entrySet()) {
            out.writeStringField(setting.getKey(), setting.getValue().toString());
        }
    }

    private void transition(TransitionLog.Entry entry) throws IOException {
        Transition transition = entry.transition;
        out.writeStringField("time", transition.time.toString());
        out.writeStringField("from", transition.from.name());
        out.writeStringField("to", transition.to.name());
        out.writeStringField("trigger", transition.trigger.toString());
        out.writeStringField("cause", transition.cause());
        out.writeBooleanField("observed", entry.observed);
    }

    private <T> void fields(List<Measurement<T>> measurements, T subject) throws IOException {
        for (Measurement<T> measurement : measurements) {
            if (measurement.field != null) {
                out.writeFieldName(measurement.field);
                value(measurement.read(subject));
            }
        }
    }

    private void value(@Nullable Object value) throws IOException {
        if (value == null || value instanceof Number || value instanceof Boolean) {
            out.writeObject(value);
        } else if (value instanceof Collection) {
            out.writeStartArray();
            for (Object element : (Collection<?>) value) {
                value(element);
            }
            out.writeEndArray();
        } else if (value instanceof Map) {
            out.writeStartObject();
            for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
                out.writeFieldName(String.valueOf(entry.getKey()));
                value(entry.getValue());
            }
            out.writeEndObject();
        } else if (value instanceof Observations) {
            latencyMillis((Observations) value);
        } else {
            out.writeString(value.toString());
        }
    }

    private void latencyMillis(Observations seen) throws IOException {
        out.writeStartObject();
        out.writeNumberField("p50", seen.latency(0.5).toNanos() / 1e6);
        out.writeNumberField("p90", seen.latency(0.9).toNanos() / 1e6);
        out.writeNumberField("p99", seen.latency(0.99).toNanos() / 1e6);
        out.writeNumberField("max", seen.latency(1).toNanos() / 1e6);
        out.writeEndObject();
    }

    private <T> void objects(String field, List<T> values, Fields<T> fields) throws IOException {
        out.writeArrayFieldStart(field);
        for (T value : values) {
            out.writeStartObject();
            fields.write(value);
            out.writeEndObject();
        }
        out.writeEndArray();
    }

    private <T> void object(String field, @Nullable T value, Fields<T> fields) throws IOException {
        if (value == null) {
            out.writeNullField(field);
        } else {
            out.writeObjectFieldStart(field);
            fields.write(value);
            out.writeEndObject();
        }
    }

    private interface Fields<T> {
        void write(T value) throws IOException;
    }
}
