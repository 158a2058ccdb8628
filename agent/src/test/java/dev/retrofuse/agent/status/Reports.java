package dev.retrofuse.agent.status;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.stream.IntStream;

/** Reads a registry as the HTTP routes do, and plays the part of the thread that samples its traffic. */
public record Reports(AgentRegistry registry) {
    private static final ObjectMapper JSON = new ObjectMapper();

    public void endIntervals(int count) {
        IntStream.range(0, count).forEach(each -> registry.traffic().endInterval());
    }

    public JsonNode history() {
        return parse(StatusReport.history(registry));
    }

    public JsonNode status() {
        return parse(StatusReport.json(registry));
    }

    public JsonNode breaker(String name) {
        return named(name, status());
    }

    /** The breaker of that name in a status or a history. */
    public static JsonNode named(String name, JsonNode report) {
        return report.get("breakers")
                .valueStream()
                .filter(breaker -> breaker.get("name").asText().equals(name))
                .findFirst()
                .orElseThrow(() -> new AssertionError("no " + name + " in " + report));
    }

    private static JsonNode parse(String json) {
        try {
            return JSON.readTree(json);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
