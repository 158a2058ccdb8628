package dev.retrofuse.internal;

import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** When a breaker opens and closes: checked, with the defaults filled in. */
public final class Settings {
    /** Far enough to mean never, and near enough that sums of nanoseconds cannot overflow. */
    private static final Duration LONGEST = Duration.ofDays(36_500);

    private static final int MAX_WINDOW_CALLS = 1_000_000;

    /** Whether the agent decides when it opens and closes, through {@link StateMachine#steer}. */
    public final boolean auto;

    /** Zero when failures in a row do not open the breaker. */
    public final int threshold;

    public final Duration resetTimeout;
    public final @Nullable Duration maxResetTimeout;
    public final int successThreshold;
    public final Duration probeTimeout;

    /** In percent; zero when off. */
    public final double failureRate;

    public final int windowCalls;
    public final @Nullable Duration windowTime;
    public final int minimumCalls;
    public final @Nullable Duration slowCall;

    public Settings(Draft draft) {
        failureRate = draft.failureRate == null ? 0 : draft.failureRate;
        auto = draft.auto;
        threshold = draft.threshold != null ? positive("threshold", draft.threshold) : auto || failureRate > 0 ? 0 : 5;
        resetTimeout = inRange("resetTimeout", draft.resetTimeout, Duration.ZERO);
        maxResetTimeout =
                draft.maxResetTimeout == null ? null : inRange("maxResetTimeout", draft.maxResetTimeout, resetTimeout);
        successThreshold = positive("successThreshold", draft.successThreshold);
        probeTimeout = positive("probeTimeout", draft.probeTimeout);
        windowCalls = positive("window", draft.windowCalls);
        windowTime = draft.windowTime == null ? null : positive("window", draft.windowTime);
        // A count window can never hold more than its size, so a larger minimum would mean never opening.
        minimumCalls = Math.min(
                positive("minimumCalls", draft.minimumCalls), windowTime == null ? windowCalls : Integer.MAX_VALUE);
        slowCall = draft.slowCall == null ? null : positive("slowCall", draft.slowCall);
        if (draft.failureRate != null && !(failureRate >= 1 && failureRate <= 100)) {
            throw new IllegalArgumentException("failureRate is a percentage from 1 to 100, not " + failureRate);
        }
        if (windowCalls > MAX_WINDOW_CALLS) {
            throw new IllegalArgumentException("window must be at most " + MAX_WINDOW_CALLS + " calls");
        }
    }

    boolean hasSameWindowAs(Settings other) {
        return (failureRate > 0) == (other.failureRate > 0)
                && windowCalls == other.windowCalls
                && Objects.equals(windowTime, other.windowTime);
    }

    private static int positive(String name, int value) {
        if (value < 1) {
            throw new IllegalArgumentException(name + " must be at least 1, not " + value);
        }
        return value;
    }

    private static Duration positive(String name, Duration value) {
        if (value.isNegative() || value.isZero()) {
            throw new IllegalArgumentException(name + " must be longer than 0, not " + value);
        }
        return inRange(name, value, Duration.ZERO);
    }

    private static Duration inRange(String name, Duration value, Duration least) {
        if (value.compareTo(least) < 0) {
            throw new IllegalArgumentException(name + " must be at least " + least + ", not " + value);
        }
        return value.compareTo(LONGEST) > 0 ? LONGEST : value;
    }

    /** Settings while they are being chosen. Null means not set. */
    public static final class Draft {
        public boolean auto;
        public @Nullable Integer threshold;
        public Duration resetTimeout = Duration.ofSeconds(60);
        public @Nullable Duration maxResetTimeout;
        public int successThreshold = 1;
        public Duration probeTimeout = Duration.ofSeconds(60);
        public @Nullable Double failureRate;
        public int windowCalls = 100;
        public @Nullable Duration windowTime;
        public int minimumCalls = 20;
        public @Nullable Duration slowCall;
    }
}
