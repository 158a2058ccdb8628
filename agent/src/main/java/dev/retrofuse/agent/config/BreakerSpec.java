package dev.retrofuse.agent.config;

import static dev.retrofuse.agent.config.BreakerKeys.AUTO;
import static dev.retrofuse.agent.config.BreakerKeys.FAILURE_RATE;
import static dev.retrofuse.agent.config.BreakerKeys.FOR_A_KEY;
import static dev.retrofuse.agent.config.BreakerKeys.KEYS;
import static dev.retrofuse.agent.config.BreakerKeys.MAX_CONCURRENT;
import static dev.retrofuse.agent.config.BreakerKeys.MAX_KEYS;
import static dev.retrofuse.agent.config.BreakerKeys.MAX_RESET_TIMEOUT;
import static dev.retrofuse.agent.config.BreakerKeys.MAX_WAIT;
import static dev.retrofuse.agent.config.BreakerKeys.MINIMUM_CALLS;
import static dev.retrofuse.agent.config.BreakerKeys.PROBE_TIMEOUT;
import static dev.retrofuse.agent.config.BreakerKeys.RATE_LIMIT;
import static dev.retrofuse.agent.config.BreakerKeys.RESET_TIMEOUT;
import static dev.retrofuse.agent.config.BreakerKeys.SLOW_CALL;
import static dev.retrofuse.agent.config.BreakerKeys.SUCCESS_THRESHOLD;
import static dev.retrofuse.agent.config.BreakerKeys.THRESHOLD;
import static dev.retrofuse.agent.config.BreakerKeys.TRIP_SETTINGS;
import static dev.retrofuse.agent.config.BreakerKeys.WINDOW;
import static dev.retrofuse.agent.config.error.Messages.quote;

import dev.retrofuse.agent.config.error.InvalidValueException;
import dev.retrofuse.agent.config.expr.KeyPattern;
import dev.retrofuse.agent.config.read.Scalars;
import dev.retrofuse.agent.config.read.Section;
import dev.retrofuse.agent.config.read.Setting;
import dev.retrofuse.agent.config.syntax.Node;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A breaker: declared under {@code breakers}, or the own one of a rule or a fallback. Null means off. */
public final class BreakerSpec {
    private static final Pattern CALLS =
            Pattern.compile("(" + Scalars.WHOLE_NUMBER + ")\\h*+(calls?)?", Pattern.CASE_INSENSITIVE);
    private static final Pattern RATE =
            Pattern.compile("(" + Scalars.WHOLE_NUMBER + ")\\h*+(?:/|per )\\h*+(.+)", Pattern.CASE_INSENSITIVE);
    private static final int MAX_WINDOW_CALLS = 1_000_000;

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

    /** Its settings with the defaults filled in, without those of its keys. */
    public final Map<String, Object> effective;

    /** The settings of the keys that match each pattern, the narrowest pattern first. */
    public final Map<KeyPattern, BreakerSpec> keys = new LinkedHashMap<>();

    final Section section;

    private final Kind kind;

    BreakerSpec(String name, String identity, Kind kind, Section section) {
        this.name = name;
        this.identity = identity;
        this.kind = kind;
        this.section = section;
        this.effective = section.effective;
        auto = Boolean.TRUE.equals(section.find(AUTO));
        boolean byRate = section.has(FAILURE_RATE);
        threshold = byRate ? section.find(THRESHOLD) : section.getOrDefault(THRESHOLD, kind.threshold);
        failureRate = section.find(FAILURE_RATE);
        window = section.get(WINDOW);
        minimumCalls = readMinimumCalls(window);
        slowCall = section.find(SLOW_CALL);
        resetTimeout = section.getOrDefault(RESET_TIMEOUT, kind.resetTimeout);
        maxResetTimeout = readMaxResetTimeout(resetTimeout);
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

    /** @param byPattern entries of {@code keys}, its own and then those of the defaults */
    void addKeys(List<Node.Entry> byPattern) {
        Map<KeyPattern, BreakerSpec> found = new LinkedHashMap<>();
        for (Node.Entry entry : byPattern) {
            section.parse(KEYS.name, entry.value, node -> {
                Section own = BreakerKeys.inherit(section.child(node, FOR_A_KEY), section);
                BreakerSpec ofKey = new BreakerSpec(name, identity, kind, own);
                ofKey.effective.remove(MAX_KEYS.name);
                found.putIfAbsent(new KeyPattern(entry.key), ofKey);
                return node;
            });
        }
        found.entrySet().stream()
                .sorted(Map.Entry.comparingByKey(KeyPattern.NARROWEST_FIRST))
                .forEachOrdered(entry -> keys.put(entry.getKey(), entry.getValue()));
    }

    Node describe() {
        List<Node.Entry> settings = new ArrayList<>(section.describe().entries());
        if (!keys.isEmpty()) {
            List<Node.Entry> byPattern = new ArrayList<>();
            keys.forEach((pattern, ofKey) -> byPattern.add(new Node.Entry(pattern.text, ofKey.describe())));
            settings.add(new Node.Entry(KEYS.name, Node.mapping(section.location, byPattern)));
        }
        return Node.mapping(section.location, settings);
    }

    /** One that was not written for this window gives way to it, as does an inherited limit below. */
    private int readMinimumCalls(Window window) {
        int least = section.get(MINIMUM_CALLS);
        if (window.time != null || least <= window.calls) {
            return least;
        }
        if (section.hasOwn(MINIMUM_CALLS) && !auto && (kind != Kind.DEFAULTS || section.has(WINDOW))) {
            section.refuse(MINIMUM_CALLS, "a window of " + window.calls + " calls never holds " + least);
        }
        effective.put(MINIMUM_CALLS.name, String.valueOf(window.calls));
        return window.calls;
    }

    private @Nullable Duration readMaxResetTimeout(Duration first) {
        Duration longest = section.find(MAX_RESET_TIMEOUT);
        if (longest == null || longest.compareTo(first) >= 0) {
            return longest;
        }
        if (section.hasOwn(MAX_RESET_TIMEOUT) && !auto && (kind != Kind.DEFAULTS || section.has(RESET_TIMEOUT))) {
            section.refuse(MAX_RESET_TIMEOUT, "is shorter than reset-timeout, " + effective.get(RESET_TIMEOUT.name));
        }
        effective.remove(MAX_RESET_TIMEOUT.name);
        return null;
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
        section.needs(WINDOW, byRate || kind == Kind.DEFAULTS, "failure-rate");
        section.needs(MINIMUM_CALLS, byRate || kind == Kind.DEFAULTS, "failure-rate");
        if (!byRate) {
            effective.remove(WINDOW.name);
            effective.remove(MINIMUM_CALLS.name);
        }
    }

    private void checkLimits(Section section) {
        boolean limited = section.has(MAX_CONCURRENT) || section.has(RATE_LIMIT);
        section.needs(
                MAX_WAIT,
                limited || maxWait.isZero() || kind == Kind.DEFAULTS || section.has(KEYS),
                "max-concurrent or rate-limit");
        if (!limited) {
            effective.remove(MAX_WAIT.name);
        }
    }

    /** Where its settings are written, and the numbers that it gets there if it has none. */
    enum Kind {
        DECLARED("5", "60s"),
        OF_RULE("5", "30s"),
        OF_FALLBACK("3", "60s"),
        /** No breaker itself. A setting may be there for those that add what it needs. */
        DEFAULTS("5", "60s");

        final String threshold;
        final String resetTimeout;

        Kind(String threshold, String resetTimeout) {
            this.threshold = threshold;
            this.resetTimeout = resetTimeout;
        }
    }

    /** The value of {@code window}: a length of time, or a number of calls if {@link #time} is null. */
    public static final class Window {
        public final int calls;
        public final @Nullable Duration time;

        Window(Node node) {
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

        Rate(Node node) {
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
