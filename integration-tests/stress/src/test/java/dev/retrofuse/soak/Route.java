package dev.retrofuse.soak;

import dev.retrofuse.BreakerRegistry;
import dev.retrofuse.BreakerSnapshot;
import dev.retrofuse.CircuitBreaker;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.ToLongFunction;

/** The soak's rules, each with its own method and breaker, and the app's own books on it. */
@SuppressWarnings("ImmutableEnumChecker") // One JVM is one soak, and the protected methods are static.
enum Route {
    PLAIN("", "fallbacks: [value: fallback]"),
    KEYED(", max-keys: %1$d, slow-call: 250ms", "key: \"args[0].key\""),
    LIMITED(", max-concurrent: %1$d, rate-limit: 5000/s, max-wait: 2ms", "fallbacks: [method: backup]"),
    RETRIED(", slow-call: 5ms", "retry: {attempts: 3, delay: 1ms, budget: 50%%}"),
    INTERRUPTED(", max-concurrent: %1$d", "timeout: %1$dms"),
    ABANDONED(", max-concurrent: %1$d", "timeout: %1$dms, timeout-mode: abandon, fallbacks: [method: backup]"),
    IDEMPOTENT(", failure-rate: 50%%", "idempotency: {key: \"args[0].key\", ttl: 1ms, max-entries: %1$d}"),
    ASYNC(", max-concurrent: %1$d, max-wait: 2ms", "timeout: %1$dms, fallbacks: [value: fallback]"),
    AUTO(
            "auto: true, max-keys: %1$d",
            "key: \"args[0].key\", record-results: {result: odd}, fallbacks: [value: fallback]"),
    /** Its calls are so quick and so many that auto times only some. */
    QUICK("auto: true", "mode: enforce"),
    ABORTED(", max-concurrent: %1$d", "timeout: %1$dms, timeout-mode: abort"),
    HEDGED(", max-concurrent: %1$d", "hedge: {delay: 2ms, budget: 100%%}"),
    MONO(", max-concurrent: %1$d, max-wait: 2ms", "timeout: %1$dms, fallbacks: [value: fallback]"),
    FLUX(", max-concurrent: %1$d", "timeout: %1$dms"),
    SINGLE(", max-concurrent: %1$d", "timeout: %1$dms, fallbacks: [method: backup]"),
    UNI(", max-concurrent: %1$d, max-wait: 2ms", "timeout: %1$dms"),
    GUAVA(", max-concurrent: %1$d", "timeout: %1$dms, fallbacks: [value: fallback]"),
    CALLBACK(
            ", max-concurrent: %1$d",
            "timeout: %1$dms, callback: {type: dev.retrofuse.soak.Backend.Listener, success: onReply, failure: onError}");

    static final int MOST_CONCURRENT = 6;

    final LongAdder calls = new LongAdder();
    final LongAdder runs = new LongAdder();
    final AtomicInteger running = new AtomicInteger();

    /** Calls on a nearly full stack. They are in none of the books above, since writing those could overflow. */
    final LongAdder deepCalls = new LongAdder();

    private final String breakerKeys;
    private final String ruleKeys;

    Route(String breakerKeys, String ruleKeys) {
        this.breakerKeys = breakerKeys;
        this.ruleKeys = ruleKeys;
    }

    /** @param size the limits, the timeouts in milliseconds and the thresholds, so a reload can change them all */
    static String config(int size) {
        StringBuilder breakers = new StringBuilder("breakers:\n");
        StringBuilder rules = new StringBuilder("protect:\n");
        for (Route route : values()) {
            String tripping = route.isOnAuto()
                    ? ""
                    : "threshold: %1$d, reset-timeout: 3ms, success-threshold: 2, probe-timeout: 1h";
            breakers.append("  " + route + ": {" + tripping + route.breakerKeys + "}\n");
            rules.append("  - {method: " + Backend.class.getName() + "#" + route + ", breaker: " + route + ", ")
                    .append(route.ruleKeys + "}\n");
        }
        return (breakers.toString() + rules).formatted(size);
    }

    static Route any(Random random) {
        return List.of(values()).get(random.nextInt(values().length));
    }

    boolean hasSlots() {
        return breakerKeys.contains("max-concurrent");
    }

    boolean waitsForOthers() {
        return breakerKeys.contains("max-wait") || this == IDEMPOTENT;
    }

    boolean isOnAuto() {
        return breakerKeys.contains("auto");
    }

    boolean hasKeys() {
        return breakerKeys.contains("max-keys");
    }

    int mostAttempts() {
        return switch (this) {
            case RETRIED -> 3;
            case HEDGED -> 2;
            default -> 1;
        };
    }

    CircuitBreaker breaker() {
        return BreakerRegistry.global().find(toString()).orElseThrow();
    }

    /** A total of the breaker and its keys. */
    long counted(ToLongFunction<BreakerSnapshot> total) {
        return BreakerRegistry.global().all().stream()
                .filter(breaker ->
                        breaker.name().equals(toString()) || breaker.name().startsWith(this + "["))
                .map(CircuitBreaker::snapshot)
                .mapToLong(total)
                .sum();
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
