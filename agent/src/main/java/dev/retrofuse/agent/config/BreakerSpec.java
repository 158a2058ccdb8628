package dev.retrofuse.agent.config;

import static dev.retrofuse.agent.config.error.Messages.quote;

import dev.retrofuse.agent.config.error.InvalidValueException;
import dev.retrofuse.agent.config.read.Keys;
import dev.retrofuse.agent.config.read.Scalars;
import dev.retrofuse.agent.config.read.Section;
import dev.retrofuse.agent.config.syntax.Node;
import java.time.Duration;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A breaker: declared under {@code breakers}, or the default one of a rule or a fallback. Zero and null mean off. */
public final class BreakerSpec {
    private static final Pattern CALLS = Pattern.compile("(\\d++)\\h*+(calls?)?", Pattern.CASE_INSENSITIVE);
    private static final Pattern RATE = Pattern.compile("(\\d++)\\h*+(?:/|per )\\h*+(.+)", Pattern.CASE_INSENSITIVE);
    private static final int MAX_WINDOW_CALLS = 1_000_000;

    public final String name;

    /** A reload keeps a breaker's state only if this is unchanged too: it is the fallback entry that it belongs to. */
    public final String identity;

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
        this(name, "", section, "5", "60s");
    }

    private BreakerSpec(String name, String identity, Section section, String defaultThreshold, String defaultReset) {
        this.name = name;
        this.identity = identity;
        this.effective = section.effective;
        boolean byRate = section.has("failure-rate");
        threshold = byRate
                ? section.optional("threshold", Scalars::count)
                : section.orDefault("threshold", Scalars::count, defaultThreshold);
        failureRate = section.optional("failure-rate", BreakerSpec::failureRate);
        window = section.orDefault("window", Window::new, "100 calls");
        minimumCalls = section.orDefault("minimum-calls", Scalars::count, "20");
        slowCall = section.optional("slow-call", Scalars::positiveDuration);
        resetTimeout = section.orDefault("reset-timeout", Scalars::duration, defaultReset);
        maxResetTimeout = section.optional("max-reset-timeout", Scalars::positiveDuration);
        successThreshold = section.orDefault("success-threshold", Scalars::count, "1");
        probeTimeout = section.orDefault("probe-timeout", Scalars::positiveDuration, "60s");
        maxKeys = section.orDefault("max-keys", Scalars::count, "1000");
        maxConcurrent = section.optional("max-concurrent", Scalars::count);
        rateLimit = section.optional("rate-limit", Rate::new);
        maxWait = section.orDefault("max-wait", Scalars::duration, "0s");
        checkTogether(section, byRate, section.has("max-concurrent") || section.has("rate-limit"));
    }

    static BreakerSpec defaultPrimary(String name, Section user) {
        return new BreakerSpec(name, "", nothing(user), "5", "30s");
    }

    static BreakerSpec defaultFallback(String name, String method, Section user) {
        return new BreakerSpec(name, method, nothing(user), "3", "60s");
    }

    private static Section nothing(Section user) {
        return new Section(Node.scalar(user.location, "", false), Keys.BREAKER, user.errors);
    }

    private void checkTogether(Section section, boolean byRate, boolean limited) {
        section.needs("window", byRate, "failure-rate");
        section.needs("minimum-calls", byRate, "failure-rate");
        section.needs("max-wait", limited || maxWait.isZero(), "max-concurrent or rate-limit");
        if (section.has("minimum-calls") && window.time == null && minimumCalls > window.calls) {
            section.refuse("minimum-calls", "a window of " + window.calls + " calls never holds " + minimumCalls);
        }
        if (maxResetTimeout != null && maxResetTimeout.compareTo(resetTimeout) < 0) {
            section.refuse("max-reset-timeout", "is shorter than reset-timeout, " + effective.get("reset-timeout"));
        }
        if (!byRate) {
            effective.remove("window");
            effective.remove("minimum-calls");
        }
        if (!limited) {
            effective.remove("max-wait");
        }
    }

    private static double failureRate(Node node) {
        double percent = Scalars.percent(node);
        if (percent < 1) {
            throw new InvalidValueException("must be at least 1%");
        }
        return percent;
    }

    /** So many calls, unless it is a length of time. */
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

    /** So many calls in each period. */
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
