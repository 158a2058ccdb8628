package dev.retrofuse.agent.guard.auto;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;

import dev.retrofuse.agent.guard.ManualClock;
import dev.retrofuse.internal.Ending;
import dev.retrofuse.internal.Settings;
import dev.retrofuse.internal.StateMachine;
import java.time.Duration;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.III_Result;
import org.openjdk.jcstress.infra.results.II_Result;

/** A call and the tick on one auto breaker. A key's breaker is evicted if it counts no running call, so none may be missed. */
public final class AutoRaces {
    private static final Settings ON_AUTO = onAuto();

    private AutoRaces() {}

    @JCStressTest
    @Outcome(id = "1, 1", expect = ACCEPTABLE, desc = "the call is counted once, during the tick and after it")
    @State
    public static class RunningCallsAreCountedDuringATick {
        private final RunningCalls running = new RunningCalls();

        public RunningCallsAreCountedDuringATick() {
            running.current().incrementAndGet();
        }

        @Actor
        public void tick() {
            running.tick(1);
        }

        @Actor
        public void count(II_Result result) {
            // Many times, since the tick takes far longer than one count.
            result.r1 = 1;
            for (int i = 0; i < 20 && result.r1 == 1; i++) {
                result.r1 = running.count();
            }
        }

        @Arbiter
        public void countAgain(II_Result result) {
            result.r2 = running.count();
        }
    }

    @JCStressTest
    @Outcome(id = "1, 0", expect = ACCEPTABLE, desc = "the new call is counted until it ends")
    @State
    public static class ACallBeginsAsItsCohortIsDropped {
        private final AutoBreaker auto = breaker(new ManualClock());
        private final AutoCall earlier = new AutoCall();
        private final AutoCall call = new AutoCall();

        public ACallBeginsAsItsCohortIsDropped() {
            earlier.begin(auto);
        }

        @Actor
        public void begin() {
            call.begin(auto);
        }

        @Actor
        public void closeEmptyAndDropTheCohort() {
            auto.running.tick(1);
            earlier.end(Ending.SUCCEEDED);
            auto.running.tick(2);
        }

        @Arbiter
        public void count(II_Result result) {
            result.r1 = auto.callsRunning();
            call.end(Ending.SUCCEEDED);
            result.r2 = auto.callsRunning();
        }
    }

    @JCStressTest
    @Outcome(id = "1, 1", expect = ACCEPTABLE, desc = "the ticks go on, and note the call's age")
    @State
    public static class ACallBeginsDuringTheLastTick {
        private final ManualClock clock = new ManualClock();
        private final AutoBreaker auto = breaker(clock);

        public ACallBeginsDuringTheLastTick() {
            auto.ticker.keepTicking();
        }

        @Actor
        public void begin() {
            new AutoCall().begin(auto);
        }

        @Actor
        public void tick() {
            clock.advance(Duration.ZERO);
        }

        @Arbiter
        public void tickAgain(II_Result result) {
            clock.advance(Duration.ZERO);
            result.r1 = auto.running.startedBefore(1);
            result.r2 = clock.pendingAlarms();
        }
    }

    @JCStressTest
    @Outcome(id = "1, 0, 0", expect = ACCEPTABLE, desc = "one success, which took no time, and no call is left running")
    @State
    public static class AnUntimedCallEndsDuringATick {
        private final ManualClock clock = new ManualClock();
        private final AutoBreaker auto = breaker(clock);
        private final AutoCall call = new AutoCall();
        private Answers.Tick during;

        public AnUntimedCallEndsDuringATick() {
            // So a call that took its start from a cohort too early would seem to have taken a second.
            clock.advance(Duration.ofSeconds(1));
            Answers.Tick busy = new Answers.Tick();
            busy.successes = 1000;
            auto.sampling.update(busy, true);
            // It is untimed 15 times in 16.
            call.begin(auto);
        }

        @Actor
        public void end() {
            call.end(Ending.SUCCEEDED);
        }

        @Actor
        public void tick() {
            auto.running.tick(clock.nanos());
            during = auto.answers.takeTick();
        }

        @Arbiter
        public void tickAgain(III_Result result) {
            Answers.Tick after = auto.answers.takeTick();
            result.r1 = during.successes + after.successes;
            result.r2 = (int) Math.max(during.slowestSuccess, after.slowestSuccess);
            result.r3 = auto.callsRunning();
        }
    }

    private static Settings onAuto() {
        Settings.Draft draft = new Settings.Draft();
        draft.auto = true;
        return new Settings(draft);
    }

    private static AutoBreaker breaker(ManualClock clock) {
        return new AutoBreaker(new StateMachine("b", ON_AUTO, clock, transition -> {}), clock.scheduler);
    }
}
