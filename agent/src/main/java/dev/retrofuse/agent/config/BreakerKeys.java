package dev.retrofuse.agent.config;

import static dev.retrofuse.agent.config.read.Scalars.COUNT;
import static dev.retrofuse.agent.config.read.Scalars.DURATION;
import static dev.retrofuse.agent.config.read.Scalars.FLAG;
import static dev.retrofuse.agent.config.read.Scalars.POSITIVE_DURATION;

import dev.retrofuse.agent.config.BreakerSpec.Rate;
import dev.retrofuse.agent.config.BreakerSpec.Window;
import dev.retrofuse.agent.config.error.InvalidValueException;
import dev.retrofuse.agent.config.read.Scalars;
import dev.retrofuse.agent.config.read.Section;
import dev.retrofuse.agent.config.read.Setting;
import dev.retrofuse.agent.config.read.SettingGroup;
import dev.retrofuse.agent.config.read.ValueType;
import dev.retrofuse.agent.config.syntax.Node;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;

/** The keys of a breaker, which {@link BreakerSpec} reads, and how one set of them overrides another. */
final class BreakerKeys {
    static final SettingGroup SETTINGS =
            new SettingGroup("breaker", "in a breaker", "A circuit breaker and its limits.");

    static final Setting<Boolean> AUTO = SETTINGS.optional(
            "auto",
            FLAG,
            "Makes it learn what is healthy, and decide by itself when to open and close. Its limits still apply.");
    static final Setting<Integer> THRESHOLD = SETTINGS.withDefault(
            "threshold", COUNT, "5", "Consecutive failures that open it. With failure-rate it is off unless set.");
    static final Setting<Duration> RESET_TIMEOUT =
            SETTINGS.withDefault("reset-timeout", DURATION, "60s", "How long it stays open before a probe.");
    static final Setting<Integer> SUCCESS_THRESHOLD =
            SETTINGS.withDefault("success-threshold", COUNT, "1", "Consecutive good probes that close it.");
    static final Setting<Duration> PROBE_TIMEOUT =
            SETTINGS.withDefault("probe-timeout", POSITIVE_DURATION, "60s", "How long a probe keeps other probes out.");
    static final Setting<Integer> MAX_KEYS =
            SETTINGS.withDefault("max-keys", COUNT, "1000", "The most keys that get a breaker of their own.");
    static final Setting<Double> FAILURE_RATE = SETTINGS.optional(
            "failure-rate",
            ValueType.of("failure-rate", Scalars::percent).map(BreakerKeys::atLeastOnePercent),
            "The share of failures in the window that opens it, such as 50%.");
    static final Setting<Window> WINDOW = SETTINGS.withDefault(
            "window",
            ValueType.of("window", Window::new),
            "100 calls",
            "What failure-rate is judged over: a number of calls, such as 100 calls, or a duration.");
    static final Setting<Integer> MINIMUM_CALLS = SETTINGS.withDefault(
            "minimum-calls", COUNT, "20", "How many calls the window must hold before failure-rate is judged.");
    static final Setting<Duration> SLOW_CALL = SETTINGS.optional(
            "slow-call",
            POSITIVE_DURATION,
            "A call still running after this long is a failure at that moment. Its result still reaches its caller.");
    static final Setting<Duration> MAX_RESET_TIMEOUT = SETTINGS.optional(
            "max-reset-timeout", POSITIVE_DURATION, "Makes each failed probe double the time open, up to this.");
    static final Setting<Integer> MAX_CONCURRENT =
            SETTINGS.optional("max-concurrent", COUNT, "The most calls that may run at once.");
    static final Setting<Rate> RATE_LIMIT = SETTINGS.optional(
            "rate-limit", ValueType.of("rate", Rate::new), "The most calls in a period, such as 100/s or 20/5m.");
    static final Setting<Duration> MAX_WAIT = SETTINGS.withDefault(
            "max-wait", DURATION, "0s", "How long a call may queue for max-concurrent and rate-limit.");

    static final SettingGroup FOR_A_KEY = SETTINGS.without(MAX_KEYS, "key-settings", "What differs for these keys.");
    static final Setting<Node> KEYS = SETTINGS.optional(
            "keys",
            FOR_A_KEY.within("keys"),
            "Other settings for the keys that match a pattern, such as *.example.com.");

    /** The settings that say when it opens and closes, which auto decides by itself. */
    static final List<Setting<?>> TRIP_SETTINGS = Arrays.asList(
            THRESHOLD,
            FAILURE_RATE,
            WINDOW,
            MINIMUM_CALLS,
            SLOW_CALL,
            RESET_TIMEOUT,
            MAX_RESET_TIMEOUT,
            SUCCESS_THRESHOLD,
            PROBE_TIMEOUT);

    private BreakerKeys() {}

    /** Fills in what a section leaves open from a wider one. Where the two disagree on how to judge, the narrower wins. */
    static Section inherit(Section section, Section wider) {
        boolean isAuto = Boolean.TRUE.equals(section.find(AUTO));
        boolean hasNumbers = TRIP_SETTINGS.stream().anyMatch(section::has);
        boolean byRate = section.has(FAILURE_RATE);
        section.inherit(
                wider,
                setting -> setting != KEYS
                        && !(isAuto && TRIP_SETTINGS.contains(setting))
                        && !(hasNumbers && setting == AUTO)
                        && !(byRate && setting == THRESHOLD));
        return section;
    }

    private static double atLeastOnePercent(double percent) {
        if (percent < 1) {
            throw new InvalidValueException("must be at least 1%");
        }
        return percent;
    }
}
