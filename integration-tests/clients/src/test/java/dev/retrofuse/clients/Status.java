package dev.retrofuse.clients;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import java.time.Instant;
import java.util.List;

/** What an app's {@code /status} said at one moment. */
record Status(JsonNode json) {
    /** A missing node until the breaker exists. */
    JsonNode breaker(String name) {
        return json.get("breakers")
                .valueStream()
                .filter(breaker -> breaker.get("name").asText().equals(name))
                .findFirst()
                .orElse(MissingNode.getInstance());
    }

    String state(String breaker) {
        return breaker(breaker).path("state").asText();
    }

    Counts counts(String breaker) {
        return countsOf(breaker(breaker));
    }

    /** Of the breaker and all its keys. */
    Counts total(String parent) {
        return json.get("breakers")
                .valueStream()
                .filter(breaker -> (breaker.get("name").asText() + "[").startsWith(parent + "["))
                .map(Status::countsOf)
                .reduce(Counts.NONE, Counts::plus);
    }

    boolean openedSince(String breaker, Status earlier) {
        Instant since = Instant.parse(earlier.json.get("time").asText());
        return breaker(breaker)
                .path("transitions")
                .valueStream()
                .anyMatch(transition -> transition.get("to").asText().equals("OPEN")
                        && Instant.parse(transition.get("time").asText()).isAfter(since));
    }

    /** Of all the rules. */
    List<String> problems() {
        return json.get("rules")
                .valueStream()
                .flatMap(rule -> rule.get("problems").valueStream())
                .map(JsonNode::asText)
                .toList();
    }

    private static Counts countsOf(JsonNode breaker) {
        return new Counts(
                breaker.path("successfulCalls").asLong(),
                breaker.path("failedCalls").asLong(),
                breaker.path("ignoredCalls").asLong(),
                breaker.path("rejectedCalls").asLong());
    }
}
