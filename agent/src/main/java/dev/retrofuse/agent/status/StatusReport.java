package dev.retrofuse.agent.status;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import dev.retrofuse.internal.Transition;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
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
        StringWriter text = new StringWriter();
        try (JsonGenerator out = JSON.createGenerator(text)) {
            new StatusReport(out).write(registry);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return text.toString();
    }

    private void write(AgentRegistry registry) throws IOException {
        out.writeStartObject();
        fields(Measurements.AGENT, registry);
        object("fleet", registry.fleet(), fleet -> fields(Measurements.FLEET, fleet));
        objects("breakers", registry.breakers(), this::breaker);
        objects("rules", registry.rules(), this::rule);
        out.writeEndObject();
    }

    private void breaker(BreakerView breaker) throws IOException {
        fields(Measurements.BREAKER, new BreakerSample(breaker));
        object("settings", breaker.describeSettings(), this::settings);
        objects("transitions", breaker.recentTransitions(), this::transition);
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

    private void transition(Transition transition) throws IOException {
        out.writeStringField("time", transition.time.toString());
        out.writeStringField("from", transition.from.name());
        out.writeStringField("to", transition.to.name());
        out.writeStringField("trigger", transition.trigger.toString());
        out.writeStringField("cause", transition.cause());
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
