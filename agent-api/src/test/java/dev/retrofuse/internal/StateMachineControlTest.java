package dev.retrofuse.internal;

import static dev.retrofuse.CircuitState.CLOSED;
import static dev.retrofuse.CircuitState.HALF_OPEN;
import static dev.retrofuse.CircuitState.OPEN;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What moves a machine from outside: an operator, a reload, a parent or the fleet. */
class StateMachineControlTest {
    private static final Failure DOWN = Failure.of("prices", "down");

    private final ManualClock clock = new ManualClock();
    private final List<Transition> transitions = new ArrayList<>();
    private final Settings.Draft settings = new Settings.Draft();
    private final StateMachine breaker = new StateMachine("pricing", new Settings(settings), clock, transitions::add);

    private void fail(int calls) {
        IntStream.range(0, calls).forEach(call -> breaker.admit().failed(DOWN));
    }

    private void reload() {
        breaker.reconfigure(new Settings(settings));
    }

    @Test
    void forcingAndItsEndAreReportedButAnIdleResetIsNot() {
        breaker.reset();
        assertThat(transitions).isEmpty();

        breaker.forceClosed();
        assertThat(breaker.isForced()).isTrue();
        breaker.reset();

        assertThat(breaker.isForced()).isFalse();
        assertThat(transitions).hasSize(2);
    }

    @Test
    void theFleetOpensOnlyAClosedBreakerThatIsNotForced() {
        breaker.forceClosed();
        breaker.openForFleet("2 votes");
        assertThat(breaker.isClosed()).isTrue();

        breaker.reset();
        fail(2);
        breaker.openForFleet("2 votes");
        assertThat(breaker.isClosed()).isFalse();
        assertThat(breaker.read().consecutiveFailures).isEqualTo(2);

        clock.advance(ofSeconds(60));
        assertThat(breaker.state()).isEqualTo(HALF_OPEN);
        breaker.openForFleet("2 votes");
        assertThat(breaker.state()).isEqualTo(HALF_OPEN);
    }

    @Test
    void theStreakGoesOnThroughAFailedProbe() {
        fail(5);
        clock.advance(ofSeconds(60));
        assertThat(breaker.read().consecutiveFailures).isEqualTo(5);
        fail(1);

        assertThat(breaker.read().consecutiveFailures).isEqualTo(6);
        assertThat(breaker.lastFailure()).isSameAs(DOWN);
    }

    @Test
    void aKeyStartsWithItsParentsForcingAndFollowsItsSettings() {
        breaker.forceOpen();
        StateMachine key = new StateMachine("pricing[eu]", breaker, breaker.settings(), transition -> {});
        assertThat(key.state()).isEqualTo(OPEN);

        settings.threshold = 1;
        settings.slowCall = ofSeconds(1);
        reload();
        key.reset();
        key.follow(breaker, breaker.settings());
        key.admit();
        clock.advance(ofSeconds(1));

        assertThat(key.state()).isEqualTo(OPEN);
    }

    @Test
    void aReloadEmptiesTheWindowOnlyIfItChangesIt() {
        settings.failureRate = 50.0;
        settings.minimumCalls = 4;
        reload();
        fail(3);
        settings.windowCalls = 50;
        reload();
        fail(3);
        assertThat(breaker.state()).isEqualTo(CLOSED);

        reload();
        fail(1);

        assertThat(transitions).singleElement().asString().contains("rate: 4 of the last 4 calls failed");
    }

    @Test
    void aTimeWindowKeepsWhatIsYoungEnough() {
        settings.failureRate = 100.0;
        settings.windowTime = ofSeconds(20);
        settings.minimumCalls = 3;
        reload();
        breaker.admit().succeeded();
        clock.advance(ofSeconds(10));
        fail(2);
        clock.advance(ofSeconds(9));
        fail(1);
        assertThat(breaker.state()).isEqualTo(CLOSED);

        clock.advance(ofSeconds(1));
        fail(1);

        assertThat(transitions).singleElement().asString().contains("4 of the last 4 calls failed");
    }

    @Test
    void aPermitIsHonouredOnlyWhileItsStateStands() {
        Permit closed = breaker.tryAcquire();
        assertThat(breaker.stillHonours(closed)).isTrue();
        fail(5);
        clock.advance(ofSeconds(60));
        Permit probe = breaker.tryAcquire();
        assertThat(breaker.stillHonours(probe)).isTrue();

        breaker.reset();

        assertThat(List.of(closed, probe)).noneMatch(breaker::stillHonours);
    }

    @Test
    void aCallThatIsPastRefusingMovesNothingUnlessItIsTheProbe() {
        fail(5);
        breaker.acquireRegardless().succeeded();
        assertThat(breaker.read()).hasToString("OPEN (1 succeeded, 5 failed, 0 ignored, 0 rejected)");

        clock.advance(ofSeconds(60));
        breaker.acquireRegardless().succeeded();

        assertThat(breaker.state()).isEqualTo(CLOSED);
    }
}
