package dev.retrofuse.internal;

import static dev.retrofuse.CircuitState.CLOSED;
import static dev.retrofuse.CircuitState.HALF_OPEN;
import static dev.retrofuse.CircuitState.OPEN;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class StateMachineTest {
    private static final Failure DOWN = Failure.of("prices", new IOException("down"));

    private final ManualClock clock = new ManualClock();
    private final List<Transition> transitions = new ArrayList<>();
    private final Settings.Draft settings = new Settings.Draft();
    private StateMachine breaker;

    private void start() {
        breaker = new StateMachine("pricing", new Settings(settings), clock, transitions::add);
    }

    private void fail(int calls) {
        for (int i = 0; i < calls; i++) {
            breaker.admit().failed(DOWN);
        }
    }

    private void succeed(int calls) {
        for (int i = 0; i < calls; i++) {
            breaker.admit().succeeded();
        }
    }

    private void startHalfOpen() {
        start();
        fail(5);
        clock.advance(ofSeconds(60));
    }

    @Test
    void opensAtTheThresholdAndSaysWhy() {
        start();
        fail(4);
        succeed(1);
        fail(4);
        assertThat(breaker.state()).isEqualTo(CLOSED);

        fail(1);

        assertThat(breaker.admit()).isNull();
        assertThat(transitions)
                .singleElement()
                .hasToString(
                        "CLOSED -> OPEN (threshold: 5 failures in a row; last failure in rule prices: java.io.IOException: down)");
    }

    @Test
    void reportsHalfOpenWithoutTraffic() {
        start();
        fail(5);
        clock.advance(ofMillis(59_999));
        assertThat(breaker.state()).isEqualTo(OPEN);
        assertThat(breaker.retryAfter()).isEqualTo(ofMillis(1));

        clock.advance(ofMillis(1));

        assertThat(breaker.state()).isEqualTo(HALF_OPEN);
    }

    @Test
    void heavyTrafficWhileOpenDelaysNoProbe() {
        start();
        fail(5);
        for (int millis = 0; millis < 60_000; millis += 100) {
            for (int i = 0; i < 1500; i++) {
                assertThat(breaker.admit()).isNull();
            }
            clock.advance(ofMillis(100));
        }

        assertThat(breaker.admit()).isNotNull();
    }

    @Test
    void lateSuccessLeavesBreakerOpen() {
        start();
        Permit slow = breaker.admit();
        fail(5);

        slow.succeeded();

        assertThat(breaker.read()).hasToString("OPEN (1 succeeded, 5 failed, 0 ignored, 0 rejected)");
    }

    @Test
    void hungProbeLosesItsSlotButStillDecidesIfItEndsFirst() {
        startHalfOpen();
        Permit hung = breaker.admit();
        clock.advance(ofMillis(59_999));
        assertThat(breaker.admit()).isNull();
        clock.advance(ofMillis(1));
        Permit second = breaker.admit();

        hung.succeeded();
        second.failed(DOWN);

        assertThat(breaker.state()).isEqualTo(CLOSED);
    }

    @Test
    void releasedProbeFreesItsSlotAndIsNotCounted() {
        startHalfOpen();

        breaker.admit().release();

        assertThat(breaker.admit()).isNotNull();
        assertThat(breaker.read()).hasToString("HALF_OPEN (0 succeeded, 5 failed, 0 ignored, 0 rejected)");
    }

    @Test
    void eachFailedProbeDoublesTheWaitUpToTheCap() {
        settings.resetTimeout = ofSeconds(10);
        settings.maxResetTimeout = ofSeconds(60);
        start();
        fail(5);
        assertThat(breaker.retryAfter()).isEqualTo(ofSeconds(10));

        for (int probe = 1; probe <= 2000; probe++) {
            clock.advance(breaker.retryAfter());
            fail(1);
            long most = probe == 1 ? 20_000 : probe == 2 ? 40_000 : 60_000;
            assertThat(breaker.retryAfter()).isBetween(ofMillis(most * 8 / 10), ofMillis(most));
        }

        clock.advance(breaker.retryAfter());
        succeed(1);
        fail(5);
        assertThat(breaker.retryAfter()).isEqualTo(ofSeconds(10));
    }

    @Test
    void failureRateReplacesTheDefaultThresholdAndWaitsForMinimumCalls() {
        settings.failureRate = 50.0;
        start();
        fail(19);
        assertThat(breaker.state()).isEqualTo(CLOSED);

        succeed(1);

        assertThat(transitions).singleElement().asString().contains("rate: 19 of the last 20 calls failed");
    }

    @Test
    void withBothSetEitherOpensIt() {
        settings.failureRate = 50.0;
        settings.threshold = 3;
        start();

        fail(3);

        assertThat(breaker.state()).isEqualTo(OPEN);
    }

    @Test
    void timeWindowForgetsOldOutcomesAndClosingEmptiesIt() {
        settings.failureRate = 50.0;
        settings.windowTime = ofSeconds(100);
        settings.minimumCalls = 4;
        start();
        fail(3);
        clock.advance(ofSeconds(100));
        succeed(2);
        fail(1);
        clock.advance(ofSeconds(94));
        assertThat(breaker.state()).isEqualTo(CLOSED);

        fail(1);
        assertThat(transitions).singleElement().asString().contains("2 of the last 4 calls failed");

        breaker.reset();
        fail(3);
        assertThat(breaker.state()).isEqualTo(CLOSED);
    }

    @Test
    void slowCallsOpenItWhileTheyAreStillRunningAndCountOnce() {
        settings.slowCall = ofSeconds(2);
        settings.threshold = 2;
        start();
        List<Permit> stuck = List.of(breaker.admit(), breaker.admit());
        clock.advance(ofMillis(1999));
        succeed(1);
        assertThat(breaker.state()).isEqualTo(CLOSED);

        clock.advance(ofMillis(1));
        assertThat(transitions).singleElement().asString().contains("slow call", "still running after 2s");

        stuck.forEach(Permit::succeeded);
        assertThat(breaker.read()).hasToString("OPEN (1 succeeded, 2 failed, 0 ignored, 0 rejected)");
    }

    @Test
    void aMillionFastCallsLeaveTheTimerEmpty() {
        settings.slowCall = Duration.ofHours(1);
        start();

        succeed(1_000_000);

        assertThat(clock.pendingAlarms()).isEqualTo(1);
        clock.advance(ofSeconds(1));
        assertThat(clock.pendingAlarms()).isZero();
    }

    @Test
    void newSettingsKeepTheStateAndCanShortenAWait() {
        start();
        fail(5);
        clock.advance(ofSeconds(10));

        settings.resetTimeout = ofSeconds(11);
        breaker.reconfigure(new Settings(settings));

        assertThat(breaker.admit()).isNull();
        clock.advance(ofSeconds(1));
        assertThat(breaker.admit()).isNotNull();
    }

    @Test
    void sharedTicketRecordsOneOutcomeAndAFailureWins() {
        start();
        SharedPermit ticket = new SharedPermit(breaker.admit());
        assertThat(ticket.join()).isTrue();

        ticket.failed(DOWN);
        ticket.succeeded();

        assertThat(breaker.read()).hasToString("CLOSED (0 succeeded, 1 failed, 0 ignored, 0 rejected)");
        assertThat(ticket.join()).isFalse();
    }

    @Test
    void sharedTicketSettlesOnlyWhenItsLastHolderLeaves() {
        start();
        SharedPermit ticket = new SharedPermit(breaker.admit());
        ticket.join();

        ticket.succeeded();
        assertThat(breaker.read().successful).isZero();

        ticket.ignored();
        assertThat(breaker.read()).hasToString("CLOSED (1 succeeded, 0 failed, 0 ignored, 0 rejected)");
    }
}
