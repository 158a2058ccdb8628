package dev.retrofuse.agent.status;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import dev.retrofuse.internal.Failure;
import dev.retrofuse.internal.Reading;
import dev.retrofuse.internal.Transition;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The board as one JSON document, for {@code /status} and {@code status --json}. Every field is always present. */
public final class StatusReport {
    private static final JsonFactory JSON = new JsonFactory();

    private final JsonGenerator out;

    private StatusReport(JsonGenerator out) {
        this.out = out;
    }

    public static String json(Board board) {
        StringWriter text = new StringWriter();
        try (JsonGenerator out = JSON.createGenerator(text)) {
            new StatusReport(out).write(board);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return text.toString();
    }

    private void write(Board board) throws IOException {
        out.writeStartObject();
        out.writeStringField("version", board.version());
        out.writeStringField("time", Instant.now().toString());
        out.writeStringField("configPath", board.configPath().toString());
        out.writeStringField("lastReloadError", board.lastReloadError());
        object("fleet", board.fleet(), this::fleet);
        objects("breakers", board.breakers(), this::breaker);
        objects("rules", board.rules(), this::rule);
        out.writeEndObject();
    }

    private void fleet(FleetView fleet) throws IOException {
        out.writeStringField("group", fleet.group());
        out.writeNumberField("quorum", fleet.quorum());
        out.writeBooleanField("connected", fleet.isConnected());
    }

    private void breaker(BreakerView breaker) throws IOException {
        Reading reading = breaker.read();
        out.writeStringField("name", breaker.name());
        out.writeStringField("state", reading.state.name());
        out.writeBooleanField("forced", breaker.isForced());
        out.writeBooleanField("openedByFleet", breaker.isOpenedByFleet());
        out.writeBooleanField("observed", breaker.isObserved());
        out.writeNumberField("consecutiveFailures", reading.consecutiveFailures);
        out.writeNumberField("successfulCalls", reading.successful);
        out.writeNumberField("failedCalls", reading.failed);
        out.writeNumberField("ignoredCalls", reading.ignored);
        out.writeNumberField("rejectedCalls", reading.rejected);
        out.writeNumberField("retryAfterMillis", breaker.retryAfter().toMillis());
        Failure last = breaker.lastFailure();
        out.writeStringField("lastFailure", last == null ? null : last.description);
        object("settings", breaker.describeSettings(), this::settings);
        objects("transitions", breaker.recentTransitions(), this::transition);
        object("observations", breaker.observations(), this::observations);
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

    private void observations(Observations seen) throws IOException {
        out.writeNumberField("calls", seen.calls());
        out.writeNumberField("failureRate", Math.round(seen.failureRate() * 100) / 100.0);
        out.writeNumberField("longestFailureStreak", seen.longestFailureStreak());
        out.writeNumberField("peakConcurrency", seen.peakConcurrency());
        out.writeObjectFieldStart("latencyMillis");
        out.writeNumberField("p50", seen.latency(0.5).toNanos() / 1e6);
        out.writeNumberField("p90", seen.latency(0.9).toNanos() / 1e6);
        out.writeNumberField("p99", seen.latency(0.99).toNanos() / 1e6);
        out.writeNumberField("max", seen.latency(1).toNanos() / 1e6);
        out.writeEndObject();
    }

    private void rule(RuleStatus rule) throws IOException {
        out.writeStringField("name", rule.name());
        out.writeStringField("mode", rule.mode());
        out.writeStringField("status", rule.status().name());
        out.writeStringField("breaker", rule.breaker());
        out.writeBooleanField("injecting", rule.isInjecting());
        strings("methods", rule.methods());
        strings("problems", rule.problems());
        objects("fallbacks", rule.fallbacks(), this::fallback);
    }

    private void fallback(FallbackCounts counts) throws IOException {
        out.writeStringField("name", counts.label);
        out.writeNumberField("answered", counts.answered.sum());
        out.writeNumberField("failed", counts.failed.sum());
        out.writeNumberField("skipped", counts.skipped.sum());
    }

    private void strings(String field, List<String> values) throws IOException {
        out.writeFieldName(field);
        out.writeArray(values.toArray(new String[0]), 0, values.size());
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
