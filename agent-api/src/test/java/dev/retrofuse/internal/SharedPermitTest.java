package dev.retrofuse.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.retrofuse.CircuitState;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SharedPermitTest {
    private static final Failure DOWN = Failure.of("prices", "down");

    private final ManualClock clock = new ManualClock();
    private final List<String> ends = new ArrayList<>();
    private final StateMachine breaker = new StateMachine("pricing", settings(), clock, transition -> {});

    private static Settings settings() {
        Settings.Draft settings = new Settings.Draft();
        settings.threshold = 1;
        settings.slowCall = Duration.ofSeconds(1);
        return new Settings(settings);
    }

    private SharedPermit ticket() {
        return new SharedPermit(breaker.tryAcquire()) {
            @Override
            protected void ended(Ending ending) {
                ends.add((ending == Ending.FAILED ? "failed" : "") + (ending == Ending.SUCCEEDED ? "succeeded" : ""));
            }
        };
    }

    private SharedPermit probe() {
        breaker.admit().failed(DOWN);
        clock.advance(Duration.ofSeconds(60));
        return ticket();
    }

    private static void end(Permit permit, String how) {
        switch (how) {
            case "succeeds" -> permit.succeeded();
            case "fails" -> permit.failed(DOWN);
            case "ignores" -> permit.ignored();
            default -> permit.release();
        }
    }

    @ParameterizedTest
    @CsvSource({
        "succeeds, releases, succeeded, 1 succeeded",
        "ignores,  succeeds, succeeded, 1 succeeded",
        "succeeds, fails,    failed,    1 failed",
        "fails,    fails,    failed,    1 failed",
        "ignores,  releases, '',        1 ignored",
        "releases, releases, '',        ''"
    })
    void twoHoldersEndItOnceWithOneOutcome(String first, String second, String end, String counted) {
        SharedPermit ticket = ticket();
        ticket.join();

        end(ticket, first);
        assertThat(ends).isEmpty();
        end(ticket, second);
        ticket.failNow(DOWN);

        assertThat(ends).containsExactly(end);
        assertThat(breaker.read().totals().replaceAll("0 \\w+|, ", "")).isEqualTo(counted);
    }

    @Test
    void deadlinesWorkAgainAfterOneCouldNotBeSet() {
        clock.outOfMemory = true;
        assertThatThrownBy(breaker::admit).isInstanceOf(OutOfMemoryError.class);
        clock.outOfMemory = false;

        breaker.admit();
        clock.advance(Duration.ofSeconds(1));

        assertThat(breaker.read()).hasToString("OPEN (0 succeeded, 1 failed, 0 ignored, 0 rejected)");
    }

    @Test
    void aReleasedProbeLetsAnotherStart() {
        probe().release();

        assertThat(breaker.tryAcquire()).isNotNull();
    }

    @Test
    void aFirstItemEndsAProbeAndCountsOnce() {
        SharedPermit stream = probe();
        stream.responded();
        assertThat(breaker.state()).isEqualTo(CircuitState.CLOSED);

        stream.responded();
        stream.failed(DOWN);

        assertThat(breaker.read()).hasToString("CLOSED (1 succeeded, 1 failed, 0 ignored, 0 rejected)");
        assertThat(ends).hasSize(1);
    }

    @Test
    void afterAFirstItemAStreamIsNotSlowButCanStillFail() {
        SharedPermit stream = (SharedPermit) breaker.admit();
        stream.responded();
        clock.advance(Duration.ofSeconds(2));
        assertThat(breaker.state()).isEqualTo(CircuitState.CLOSED);

        stream.failed(DOWN);

        assertThat(breaker.state()).isEqualTo(CircuitState.OPEN);
    }

    @Test
    void whatADroppedMachineCountsLaterReachesItsHeirOnce() {
        StateMachine heir = new StateMachine("parent", settings(), clock, transition -> {});
        SharedPermit succeeding = ticket();
        SharedPermit overdue = ticket();
        SharedPermit probe = probe();

        heir.absorb(breaker);
        assertThat(heir.read().failed).isOne();
        succeeding.succeeded();
        assertThat(heir.read().successful).isOne();
        overdue.failNow(DOWN);
        assertThat(heir.read().failed).isEqualTo(2);
        breaker.tryAcquire();
        assertThat(heir.read().rejected).isOne();
        probe.ignored();
        assertThat(heir.read()).hasToString("CLOSED (1 succeeded, 2 failed, 1 ignored, 1 rejected)");
    }
}
