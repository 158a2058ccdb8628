package dev.retrofuse.internal;

import dev.retrofuse.CircuitState;
import java.time.Instant;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** One change of a breaker's state: when, why, and how things stood. */
public final class Transition {
    /** What set a transition off. */
    public enum Trigger {
        THRESHOLD,
        RATE,
        SLOW_CALL,
        RESET_TIMEOUT,
        PROBE,
        FLEET,
        FORCED,
        RESET;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT).replace('_', ' ');
        }
    }

    public final String breaker;
    public final Instant time = Instant.now();
    public final CircuitState from;
    public final CircuitState to;
    public final Trigger trigger;

    /** The counts that decided it, such as "5 failures in a row". */
    public final String detail;

    public final Reading reading;
    public final @Nullable Failure lastFailure;

    Transition(
            String breaker,
            CircuitState from,
            Trigger trigger,
            String detail,
            Reading reading,
            @Nullable Failure lastFailure) {
        this.breaker = breaker;
        this.from = from;
        this.to = reading.state;
        this.trigger = trigger;
        this.detail = detail;
        this.reading = reading;
        this.lastFailure = lastFailure;
    }

    /** Why it happened, in one line. */
    public String cause() {
        String cause = trigger + ": " + detail;
        if (lastFailure == null || to != CircuitState.OPEN || !isCausedBy(lastFailure)) {
            return cause;
        }
        String rule = lastFailure.rule == null ? "" : " in rule " + lastFailure.rule;
        return cause + "; last failure" + rule + ": " + lastFailure.description;
    }

    /** Auto sees a hang before any call has failed, so the last failure may then be days old. */
    private boolean isCausedBy(Failure last) {
        return trigger == Trigger.SLOW_CALL ? last.slow : trigger != Trigger.FORCED && trigger != Trigger.FLEET;
    }

    @Override
    public String toString() {
        return from + " -> " + to + " (" + cause() + ")";
    }
}
