package dev.retrofuse.agent.config;

import static dev.retrofuse.agent.config.error.Messages.quote;
import static dev.retrofuse.agent.config.read.Scalars.COUNT;
import static dev.retrofuse.agent.config.read.Scalars.DURATION;
import static dev.retrofuse.agent.config.read.Scalars.FLAG;
import static dev.retrofuse.agent.config.read.Scalars.PERCENT;
import static dev.retrofuse.agent.config.read.Scalars.POSITIVE_DURATION;
import static java.util.Objects.requireNonNull;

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
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A breaker: declared under {@code breakers}, or the default one of a rule or a fallback. Null means off. */
public final class BreakerSpec {
    private static final Pattern CALLS = Pattern.compile("(\\d++)\\h*+(calls?)?", Pattern.CASE_INSENSITIVE);
    private static final Pattern RATE = Pattern.compile("(\\d++)\\h*+(?:/|per )\\h*+(.+)", Pattern.CASE_INSENSITIVE);
    private static final int MAX_WINDOW_CALLS = 1_000_000;

    static final SettingGroup SETTINGS =
            new SettingGroup("breaker", "in a breaker", "A circuit breaker and its limits.");

    private static final Setting<Boolean> AUTO = SETTINGS.optional(
            "auto",
            FLAG,
            "Makes it learn what is healthy, and decide by itself when to open and close. Its limits still apply.");
    private static final Setting<Integer> THRESHOLD = SETTINGS.withDefault(
            "threshold", COUNT, "5", "Consecutive failures that open it. With failure-rate it is off unless set.");
    private static final Setting<Duration> RESET_TIMEOUT =
            SETTINGS.withDefault("reset-timeout", DURATION, "60s", "How long it stays open before a probe.");
    private static final Setting<Integer> SUCCESS_THRESHOLD =
            SETTINGS.withDefault("success-threshold", COUNT, "1", "Consecutive good probes that close it.");
    private static final Setting<Duration> PROBE_TIMEOUT =
            SETTINGS.withDefault("probe-timeout", POSITIVE_DURATION, "60s", "How long a probe keeps other probes out.");
    private static final Setting<Integer> MAX_KEYS =
            SETTINGS.withDefault("max-keys", COUNT, "1000", "The most keys that get a breaker of their own.");
    private static final Setting<Double> FAILURE_RATE = SETTINGS.optional(
            "failure-rate",
            PERCENT.map(BreakerSpec::atLeastOnePercent),
            "The share of failures in the window that opens it, such as 50%.");
    private static final Setting<Window> WINDOW = SETTINGS.withDefault(
            "window",
            ValueType.of("string", Window::new),
            "100 calls",
            "What failure-rate is judged over: a number of calls, such as 100 calls, or a duration.");
    private static final Setting<Integer> MINIMUM_CALLS = SETTINGS.withDefault(
            "minimum-calls", COUNT, "20", "How many calls the window must hold before failure-rate is judged.");
    private static final Setting<Duration> SLOW_CALL = SETTINGS.optional(
            "slow-call",
            POSITIVE_DURATION,
            "A call still running after this long is a failure at that moment. Its result still reaches its caller.");
    private static final Setting<Duration> MAX_RESET_TIMEOUT = SETTINGS.optional(
            "max-reset-timeout", POSITIVE_DURATION, "Makes each failed probe double the time open, up to this.");
    private static final Setting<Integer> MAX_CONCURRENT =
            SETTINGS.optional("max-concurrent", COUNT, "The most calls that may run at once.");
    private static final Setting<Rate> RATE_LIMIT = SETTINGS.optional(
            "rate-limit", ValueType.of("string", Rate::new), "The most calls in a period, such as 100/s or 20/5m.");
    private static final Setting<Duration> MAX_WAIT = SETTINGS.withDefault(
            "max-wait", DURATION, "0s", "How long a call may queue for max-concurrent and rate-limit.");

    /** The settings that say when it opens and closes, which auto decides by itself. */
    private static final List<Setting<?>> TRIP_SETTINGS = Arrays.asList(
            THRESHOLD,
            FAILURE_RATE,
            WINDOW,
            MINIMUM_CALLS,
            SLOW_CALL,
            RESET_TIMEOUT,
            MAX_RESET_TIMEOUT,
            SUCCESS_THRESHOLD,
            PROBE_TIMEOUT);

    public final String name;

    /**
     * For a fallback's default breaker, the fallback's method; otherwise empty. A reload that changes it resets the
     * breaker.
     */
    public final String identity;

    /** If so, of the settings below only the limits and {@link #maxKeys} apply. */
    public final boolean auto;

    public final @Nullable Integer threshold;
    public final Duration resetTimeout;
    public final @Nullable Duration maxResetTimeout;
    public final int successThreshold;
    public final Duration probeTimeout;
    public final @Nullable Double failureRate;
    public final Window window;
    public final int minimumCalls;
    public final @Nullable Duration slowCall;
    public final int maxKeys;
    public final @Nullable Integer maxConcurrent;
    public final @Nullable Rate rateLimit;
    public final Duration maxWait;
    public final Map<String, Object> effective;

    BreakerSpec(String name, Section section) {
        this(name, "", section, requireNonNull(THRESHOLD.defaultText), requireNonNull(RESET_TIMEOUT.defaultText));
    }

    private BreakerSpec(String name, String identity, Section section, String defaultThreshold, String defaultReset) {
        this.name = name;
        this.identity = identity;
        this.effective = section.effective;
        auto = Boolean.TRUE.equals(section.find(AUTO));
        boolean byRate = section.has(FAILURE_RATE);
        threshold = byRate ? section.find(THRESHOLD) : section.getOrDefault(THRESHOLD, defaultThreshold);
        failureRate = section.find(FAILURE_RATE);
        window = section.get(WINDOW);
        minimumCalls = section.get(MINIMUM_CALLS);
        slowCall = section.find(SLOW_CALL);
        resetTimeout = section.getOrDefault(RESET_TIMEOUT, defaultReset);
        maxResetTimeout = section.find(MAX_RESET_TIMEOUT);
        successThreshold = section.get(SUCCESS_THRESHOLD);
        probeTimeout = section.get(PROBE_TIMEOUT);
        maxKeys = section.get(MAX_KEYS);
        maxConcurrent = section.find(MAX_CONCURRENT);
        rateLimit = section.find(RATE_LIMIT);
        maxWait = section.get(MAX_WAIT);
        if (auto) {
            refuseTripSettings(section);
        } else {
            checkTripSettings(section, byRate);
        }
        checkLimits(section);
    }

    static BreakerSpec defaultPrimary(String name, boolean auto, Section user) {
        return new BreakerSpec(name, "", undeclared(user, auto), "5", "30s");
    }

    static BreakerSpec defaultFallback(String name, String method, boolean auto, Section user) {
        return new BreakerSpec(name, method, undeclared(user, auto), "3", "60s");
    }

    private static Section undeclared(Section user, boolean auto) {
        Node empty = Node.scalar(user.location, "", false);
        return user.child(auto ? empty.with(AUTO.name, "true") : empty, SETTINGS);
    }

    private void refuseTripSettings(Section section) {
        for (Setting<?> setting : TRIP_SETTINGS) {
            if (section.has(setting)) {
                section.refuse(
                        setting,
                        "cannot go with \"auto\", which decides by itself when the breaker opens and closes;"
                                + " remove one of the two");
            }
            effective.remove(setting.name);
        }
    }

    private void checkTripSettings(Section section, boolean byRate) {
        section.needs(WINDOW, byRate, "failure-rate");
        section.needs(MINIMUM_CALLS, byRate, "failure-rate");
        if (section.has(MINIMUM_CALLS) && window.time == null && minimumCalls > window.calls) {
            section.refuse(MINIMUM_CALLS, "a window of " + window.calls + " calls never holds " + minimumCalls);
        }
        if (maxResetTimeout != null && maxResetTimeout.compareTo(resetTimeout) < 0) {
            section.refuse(MAX_RESET_TIMEOUT, "is shorter than reset-timeout, " + effective.get(RESET_TIMEOUT.name));
        }
        if (!byRate) {
            effective.remove(WINDOW.name);
            effective.remove(MINIMUM_CALLS.name);
        }
    }

    private void checkLimits(Section section) {
        boolean limited = section.has(MAX_CONCURRENT) || section.has(RATE_LIMIT);
        section.needs(MAX_WAIT, limited || maxWait.isZero(), "max-concurrent or rate-limit");
        if (!limited) {
            effective.remove(MAX_WAIT.name);
        }
    }

    private static double atLeastOnePercent(double percent) {
        if (percent < 1) {
            throw new InvalidValueException("must be at least 1%");
        }
        return percent;
    }

    /** The value of {@code window}: a length of time, or a number of calls if {@link #time} is null. */
    public static final class Window {
        public final int calls;
        public final @Nullable Duration time;

        private Window(Node node) {
            String text = node.text();
            Matcher count = CALLS.matcher(text);
            boolean counted = count.matches();
            if (counted && count.group(2) == null) {
                throw new InvalidValueException(text + " needs a unit; write \"" + text + " calls\" or " + text + "s");
            }
            calls = counted ? Scalars.count(count.group(1), MAX_WINDOW_CALLS) : 1;
            time = counted ? null : Scalars.positiveDuration(text);
        }
    }

    /** The value of {@code rate-limit}: the most calls in each period. */
    public static final class Rate {
        public final int calls;
        public final Duration period;

        private Rate(Node node) {
            Matcher rate = RATE.matcher(node.text());
            if (!rate.matches()) {
                throw new InvalidValueException("expected a rate such as 100/s or 20/5m, found " + quote(node.text()));
            }
            String per = rate.group(2);
            calls = Scalars.count(rate.group(1), Integer.MAX_VALUE);
            period = Scalars.positiveDuration(Character.isLetter(per.charAt(0)) ? "1" + per : per);
        }
    }
}
