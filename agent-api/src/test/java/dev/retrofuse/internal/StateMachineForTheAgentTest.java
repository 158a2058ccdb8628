package dev.retrofuse.internal;

import static dev.retrofuse.CircuitState.CLOSED;
import static dev.retrofuse.CircuitState.HALF_OPEN;
import static dev.retrofuse.CircuitState.OPEN;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofNanos;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.retrofuse.internal.Transition.Trigger;
import org.junit.jupiter.api.Test;

/** What only the agent asks of a state machine. */
class StateMachineForTheAgentTest {
    private static final Failure DOWN = Failure.of("prices", "down");

    private final ManualClock clock = new ManualClock();
    private final StateMachine breaker = new StateMachine("pricing", settings(true), clock, transition -> {});

    private static Settings settings(boolean auto) {
        Settings.Draft draft = new Settings.Draft();
        draft.auto = auto;
        return new Settings(draft);
    }

    @Test
    void onAutoItOnlyCountsUntilItIsSteered() {
        for (int i = 0; i < 20; i++) {
            breaker.admit().failed(DOWN);
        }
        assertThat(breaker.state()).isEqualTo(CLOSED);

        breaker.steer(CLOSED, OPEN, Trigger.THRESHOLD, "dead");
        clock.advance(ofMinutes(10));
        breaker.admit().failed(DOWN);

        assertThat(breaker.state()).isEqualTo(OPEN);
        assertThat(breaker.consecutiveFailures()).isEqualTo(21);
    }

    @Test
    void aStaleDecisionMovesNothingAndNorDoesOneForAForcedOrOrdinaryBreaker() {
        breaker.steer(OPEN, HALF_OPEN, Trigger.PROBE, "stale");
        assertThat(breaker.state()).isEqualTo(CLOSED);

        breaker.forceClosed();
        breaker.steer(CLOSED, OPEN, Trigger.THRESHOLD, "forced");
        assertThat(breaker.state()).isEqualTo(CLOSED);

        breaker.reset();
        breaker.reconfigure(settings(false));
        breaker.steer(CLOSED, OPEN, Trigger.THRESHOLD, "not on auto");
        assertThat(breaker.state()).isEqualTo(CLOSED);
    }

    @Test
    void leavingAutoWhileOpenItRefusesCallsAndThenProbesByItself() {
        breaker.steer(CLOSED, OPEN, Trigger.THRESHOLD, "dead");

        breaker.reconfigure(settings(false));

        assertThat(breaker.admit()).isNull();
        clock.advance(breaker.retryAfter());
        breaker.admit().succeeded();
        assertThat(breaker.state()).isEqualTo(CLOSED);
    }

    @Test
    void aCallThatIsWatchedFromMidwayFailsAtItsLimitFromItsStart() {
        SharedPermit permit = new SharedPermit(breaker.tryAcquire());
        long start = clock.nanos();
        clock.advance(ofSeconds(3));

        breaker.watchMidway(permit, "prices", start, ofSeconds(5));

        clock.advance(ofSeconds(2).minusNanos(1));
        assertThat(permit.hasFailed()).isFalse();
        clock.advance(ofNanos(1));
        assertThat(permit.hasFailed()).isTrue();
        assertThat(breaker.read().failed).isEqualTo(1);
    }
}
