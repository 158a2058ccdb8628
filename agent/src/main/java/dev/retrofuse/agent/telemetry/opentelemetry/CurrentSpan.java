package dev.retrofuse.agent.telemetry.opentelemetry;

import dev.retrofuse.agent.status.CallEvent;
import dev.retrofuse.agent.status.CallListener;
import dev.retrofuse.agent.telemetry.Spans;
import io.opentelemetry.api.common.Attributes;
import io.opentelemetry.api.common.AttributesBuilder;
import io.opentelemetry.api.trace.Span;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Marks the caller's span. Its attributes are for searching; its events keep apart several calls that one span covers. */
public final class CurrentSpan implements Spans {
    @Override
    public @Nullable CallListener current() {
        Span span = Span.current();
        return span.isRecording() ? event -> record(event, span) : null;
    }

    private static void record(CallEvent event, Span span) {
        Attributes attributes = attributesOf(event)
                .put("retrofuse.rule", event.rule)
                .put("retrofuse.breaker", event.breaker)
                .build();
        span.setAllAttributes(attributes);
        span.addEvent("retrofuse." + event.kind.name().toLowerCase(Locale.ROOT), attributes);
    }

    private static AttributesBuilder attributesOf(CallEvent event) {
        AttributesBuilder attributes = Attributes.builder();
        switch (event.kind) {
            case REJECTED:
                return attributes.put("retrofuse.rejected", event.detail.toString());
            case RETRIED:
                return attributes.put("retrofuse.retries", (Integer) event.detail - 1L);
            case HEDGED:
                return attributes.put("retrofuse.hedged", true);
            case TIMED_OUT:
                return attributes.put("retrofuse.timed_out", true);
            default:
                return attributes.put("retrofuse.fallback", event.detail.toString());
        }
    }
}
