package dev.retrofuse;

import static java.util.Objects.requireNonNull;

import dev.retrofuse.internal.Causes;
import dev.retrofuse.internal.Circuit;
import dev.retrofuse.internal.Clock;
import dev.retrofuse.internal.Failure;
import dev.retrofuse.internal.Permit;
import dev.retrofuse.internal.Settings;
import dev.retrofuse.internal.StateMachine;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Stops calling a dependency that keeps failing, and finds out by itself when it is back.
 *
 * <pre>
 * CLOSED    -- threshold reached --------------&gt; OPEN
 * OPEN      -- reset timeout elapsed ----------&gt; HALF_OPEN
 * HALF_OPEN -- enough good probes -------------&gt; CLOSED
 * HALF_OPEN -- one failed probe ---------------&gt; OPEN
 * </pre>
 *
 * <p>While it is open, callers get a {@link CircuitOpenException} at once, rather than waiting on a dependency that
 * needs the quiet to recover. After the reset timeout, exactly one call at a time goes through as a <i>probe</i>.
 *
 * <p>A call's outcome can move only the state that admitted it. A slow call that began before the breaker opened, and
 * succeeds afterwards, is added to the totals but does not close it.
 *
 * <p>The agent's breakers come from {@link BreakerRegistry}. To guard code yourself, build one and keep it:
 *
 * <pre>{@code
 * CircuitBreaker breaker = CircuitBreaker.builder("embed").threshold(3).build();
 * Vector vector = breaker.call(() -> api.embed(text));
 * }</pre>
 */
public final class CircuitBreaker {
    private final Circuit circuit;

    CircuitBreaker(Circuit circuit) {
        this.circuit = circuit;
    }

    /** Starts from the defaults: open after 5 failures in a row, probe after 60 seconds, close after 1 good probe. */
    public static Builder builder(String name) {
        return new Builder(requireNonNull(name, "name"));
    }

    /** For the first choice in a chain, which is worth returning to soon: 5 failures, 30 seconds. */
    public static CircuitBreaker defaultPrimary(String name) {
        return builder(name).threshold(5).resetTimeout(Duration.ofSeconds(30)).build();
    }

    /** For a stand-in, which gets less patience: 3 failures, 60 seconds. */
    public static CircuitBreaker defaultFallback(String name) {
        return builder(name).threshold(3).resetTimeout(Duration.ofSeconds(60)).build();
    }

    public String name() {
        return circuit.name();
    }

    /** The state now. It is {@code HALF_OPEN} as soon as the reset timeout has elapsed, even with no traffic. */
    public CircuitState state() {
        return circuit.read().state;
    }

    public BreakerSnapshot snapshot() {
        return new BreakerSnapshot(circuit.read());
    }

    /**
     * Runs the body if the breaker allows it, and counts how it ends. Whatever the body throws reaches the caller
     * unchanged. An exception is a failure, unless it is an interrupt, a cancellation or another breaker's rejection;
     * those, and any {@link Error}, say nothing about this dependency and are ignored.
     *
     * @throws CircuitOpenException without running the body, if the breaker is open
     */
    public <T extends @Nullable Object, E extends Throwable> T call(Body<T, E> body) throws E {
        Permit permit = circuit.admit();
        if (permit == null) {
            throw new CircuitOpenException(name(), circuit.retryAfter());
        }
        return run(permit, body);
    }

    /** Rejects every call until {@link #reset}. On a breaker with keys it covers them all, future ones too. */
    public void forceOpen() {
        circuit.forceOpen();
    }

    /** Admits every call until {@link #reset}, however many fail. They are still counted. */
    public void forceClosed() {
        circuit.forceClosed();
    }

    /** Ends any forcing and closes the breaker, forgetting recent failures. The totals stay. */
    public void reset() {
        circuit.reset();
    }

    @Override
    public String toString() {
        return name() + " " + circuit.read();
    }

    @Nullable
    Permit admit() {
        return circuit.admit();
    }

    static <T extends @Nullable Object, E extends Throwable> T run(Permit permit, Body<T, E> body) throws E {
        T result;
        try {
            result = body.run();
        } catch (Throwable thrown) {
            if (Causes.endsTheCall(thrown) || Causes.isRejection(thrown)) {
                permit.ignored();
            } else {
                permit.failed(Failure.of(null, thrown));
            }
            throw thrown;
        }
        if (Thread.currentThread().isInterrupted()) {
            permit.ignored();
        } else {
            permit.succeeded();
        }
        return result;
    }

    /** The code that a breaker guards. Its checked exception, if any, becomes that of {@link #call}. */
    @FunctionalInterface
    public interface Body<T extends @Nullable Object, E extends Throwable> {
        T run() throws E;
    }

    /** Each setting is the config key of the same name. A value out of range is an {@link IllegalArgumentException}. */
    public static final class Builder {
        private final String name;
        private final Settings.Draft draft = new Settings.Draft();

        private Builder(String name) {
            this.name = name;
        }

        /** Opens after this many failures in a row. */
        public Builder threshold(int failures) {
            draft.threshold = failures;
            return this;
        }

        /** How long to stay open before a probe. */
        public Builder resetTimeout(Duration wait) {
            draft.resetTimeout = requireNonNull(wait, "wait");
            return this;
        }

        /** Makes each failed probe double the wait, with jitter, up to this much. */
        public Builder maxResetTimeout(Duration longestWait) {
            draft.maxResetTimeout = requireNonNull(longestWait, "longestWait");
            return this;
        }

        /** Closes after this many good probes in a row. */
        public Builder successThreshold(int probes) {
            draft.successThreshold = probes;
            return this;
        }

        /** Lets another probe start when one has run this long; 60 seconds unless set. */
        public Builder probeTimeout(Duration limit) {
            draft.probeTimeout = requireNonNull(limit, "limit");
            return this;
        }

        /**
         * Opens when at least this percentage (1 to 100) of the window has failed. It replaces the default threshold;
         * set both, and either opens the breaker.
         */
        public Builder failureRate(double percent) {
            draft.failureRate = percent;
            return this;
        }

        /** Takes the failure rate over this many of the latest calls; 100 unless set. */
        public Builder window(int calls) {
            draft.windowCalls = calls;
            draft.windowTime = null;
            return this;
        }

        /** Takes the failure rate over the calls that ended this recently. */
        public Builder window(Duration time) {
            draft.windowTime = requireNonNull(time, "time");
            return this;
        }

        /** Does not judge the failure rate until the window holds this many calls; 20 unless set. */
        public Builder minimumCalls(int calls) {
            draft.minimumCalls = calls;
            return this;
        }

        /**
         * Counts a call as failed at the moment when it has run this long, so a dependency that hangs opens the breaker
         * while its callers are still stuck. The call goes on, and its result reaches its caller.
         */
        public Builder slowCall(Duration limit) {
            draft.slowCall = requireNonNull(limit, "limit");
            return this;
        }

        public CircuitBreaker build() {
            return new CircuitBreaker(new StateMachine(name, new Settings(draft), Clock.SYSTEM, transition -> {}));
        }
    }
}
