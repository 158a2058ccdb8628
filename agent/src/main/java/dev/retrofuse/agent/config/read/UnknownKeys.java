package dev.retrofuse.agent.config.read;

import static dev.retrofuse.agent.config.error.Messages.quote;

import dev.retrofuse.agent.config.error.Spelling;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.stream.Collectors;

/** Explains an unknown key: a slip in YAML, a key of Resilience4j, a misspelling, or a key in the wrong place. */
final class UnknownKeys {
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

    private UnknownKeys() {}

    static String explain(String written, SettingGroup group, SettingGroup root) {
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
                return unknown + "; that is Resilience4j's, and ours is \"" + ours + "\" " + placeOf(ours, root);
            }
        }
        List<String> names =
                group.settings.values().stream().map(setting -> setting.name).collect(Collectors.toList());
        String suggestion = Spelling.suggestion(written, names);
        if (!suggestion.isEmpty()) {
            return unknown + suggestion;
        }
        String elsewhere = placeOf(written, root);
        return elsewhere.isEmpty()
                ? unknown + "; the keys " + group.place + " are " + String.join(", ", names)
                : unknown + " " + group.place + "; it belongs " + elsewhere;
    }

    private static String placeOf(String key, SettingGroup root) {
        return root.collectInto(new LinkedHashSet<>()).stream()
                .filter(group -> group.find(key) != null)
                .map(group -> group.place)
                .distinct()
                .collect(Collectors.joining(" or "));
    }
}
