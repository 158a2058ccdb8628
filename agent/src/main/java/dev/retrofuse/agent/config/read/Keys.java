package dev.retrofuse.agent.config.read;

import static dev.retrofuse.agent.config.error.Messages.quote;
import static java.util.Objects.requireNonNull;

import dev.retrofuse.agent.config.error.Spelling;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The keys that one kind of section may have. */
public enum Keys {
    FILE("at the top level", "mode fallback-classpath breakers protect http fleet"),
    HTTP("under http", "host port"),
    FLEET("under fleet", "url group quorum"),
    BREAKER(
            "in a breaker",
            "threshold reset-timeout success-threshold probe-timeout max-keys failure-rate window minimum-calls"
                    + " slow-call max-reset-timeout max-concurrent rate-limit max-wait"),
    RULE(
            "in a rule",
            "preset name method set-up once-per mode breaker key record-exceptions ignore-exceptions record-results"
                    + " reject-with timeout timeout-mode retry hedge idempotency inject fallbacks requires"),
    REQUIRES("under requires", "library versions needs"),
    EXCEPTION("in an exception entry", "type when"),
    RETRY("under retry", "attempts delay max-delay budget"),
    HEDGE("under hedge", "delay budget"),
    IDEMPOTENCY("under idempotency", "key ttl max-entries"),
    INJECT("under inject", "rate delay exception"),
    FALLBACK("in a fallback", "method breaker last-good value"),
    LAST_GOOD("under last-good", "key max-age max-entries");

    private static final String[][] RESILIENCE4J = {
        {"failureRateThreshold", "failure-rate"},
        {"slidingWindowSize", "window"},
        {"slidingWindowType", "window"},
        {"minimumNumberOfCalls", "minimum-calls"},
        {"waitDurationInOpenState", "reset-timeout"},
        {"permittedNumberOfCallsInHalfOpenState", "success-threshold"},
        {"maxWaitDurationInHalfOpenState", "probe-timeout"},
        {"slowCallDurationThreshold", "slow-call"},
        {"slowCallRateThreshold", "slow-call"},
        {"exponentialMaxWaitDurationInOpenState", "max-reset-timeout"},
        {"maxConcurrentCalls", "max-concurrent"},
        {"maxWaitDuration", "max-wait"},
        {"limitForPeriod", "rate-limit"},
        {"limitRefreshPeriod", "rate-limit"},
        {"timeoutDuration", "timeout"},
        {"cancelRunningFuture", "timeout-mode"},
        {"maxAttempts", "attempts"},
        {"waitDuration", "delay"},
        {"exponentialMaxWaitDuration", "max-delay"},
        {"retryExceptions", "record-exceptions"},
        {"recordFailurePredicate", "record-exceptions"},
        {"recordResultPredicate", "record-results"},
        {"fallbackMethod", "fallbacks"},
        {"instances", "breakers"},
        {"circuitbreaker", "breakers"},
        {"resilience4j", "breakers"},
        {"resilience4j.circuitbreaker", "breakers"},
    };

    private final String place;
    private final String names;

    Keys(String place, String names) {
        this.place = place;
        this.names = names;
    }

    public List<String> names() {
        return Arrays.asList(names.split(" "));
    }

    /** The key as the docs spell it, or null if it is not one of these. */
    public @Nullable String find(String written) {
        return requireNonNull(Folded.NAMES.get(this)).get(Spelling.fold(written));
    }

    public String explainUnknown(String written) {
        String unknown = "unknown key " + quote(written);
        if (written.endsWith(")")) {
            return unknown + "; inside [] or {} a comma ends the value, so put the whole method in quotes";
        }
        if (written.contains(":")) {
            return unknown + "; put a space after the colon";
        }
        for (String[] theirsAndOurs : RESILIENCE4J) {
            if (Spelling.fold(theirsAndOurs[0]).equals(Spelling.fold(written))) {
                String ours = theirsAndOurs[1];
                return unknown + "; that is Resilience4j's, and ours is \"" + ours + "\" " + placeOf(ours);
            }
        }
        String suggestion = Spelling.suggestion(written, names());
        if (!suggestion.isEmpty()) {
            return unknown + suggestion;
        }
        String elsewhere = placeOf(written);
        return elsewhere.isEmpty()
                ? unknown + "; the keys " + place + " are " + String.join(", ", names())
                : unknown + " " + place + "; it belongs " + elsewhere;
    }

    private static String placeOf(String key) {
        return Arrays.stream(values())
                .filter(keys -> keys.find(key) != null)
                .map(keys -> keys.place)
                .collect(Collectors.joining(" or "));
    }

    private static final class Folded {
        static final Map<Keys, Map<String, String>> NAMES = new HashMap<>();

        static {
            for (Keys keys : values()) {
                Map<String, String> byFolded = new HashMap<>();
                for (String name : keys.names()) {
                    byFolded.put(Spelling.fold(name), name);
                }
                NAMES.put(keys, byFolded);
            }
        }
    }
}
