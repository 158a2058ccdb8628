package dev.retrofuse.agent.guard;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;

import dev.retrofuse.internal.Clock;
import dev.retrofuse.internal.Reading;
import dev.retrofuse.testing.Rig;
import java.time.Duration;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.III_Result;

/** A caller and the patrol on one stopwatch. */
public final class StopwatchRaces {
    private StopwatchRaces() {}

    @JCStressTest
    @Outcome(id = "1, 1, 1", expect = ACCEPTABLE, desc = "one call succeeded, and the next is in flight and slow")
    @State
    public static class ThePatrolComesBetweenTwoCalls implements Clock {
        private static final Rig SHARED = new Rig();
        private static final Tuning TUNING = Rig.tuning(settings -> settings.slowCall = Duration.ofSeconds(1));

        private final Queue<Runnable> alarms = new ConcurrentLinkedQueue<>();
        private final Scheduler scheduler = new Scheduler(this, Runnable::run, Runnable::run);
        private final Breaker breaker = new Breaker("b", TUNING, scheduler, SHARED.board);
        private final Stopwatch stopwatch = new Stopwatch();
        private final Guard guard;
        private final Runnable round;

        public ThePatrolComesBetweenTwoCalls() {
            Plan parts = SHARED.plan(breaker, (self, arguments) -> null);
            guard = new Guard(new Plan(parts.rule, breaker, parts.method, parts.body, scheduler, SHARED));
            stopwatch.tryStart(guard, null);
            round = alarms.remove();
        }

        @Actor
        public void endOneCallAndStartTheNext() {
            if (!stopwatch.trySucceed()) {
                stopwatch.admission(true).succeeded();
            }
            stopwatch.tryStart(guard, null);
        }

        @Actor
        public void patrol() {
            round.run();
        }

        @Arbiter
        public void runEveryAlarm(III_Result result) {
            while (!alarms.isEmpty()) {
                alarms.remove().run();
            }
            Reading totals = breaker.read();
            result.r1 = (int) totals.successful;
            result.r2 = breaker.gate.slots.inUse();
            result.r3 = (int) totals.failed;
        }

        @Override
        public long nanos() {
            return 0;
        }

        @Override
        public Alarm schedule(long delayNanos, Runnable task) {
            alarms.add(task);
            return () -> alarms.remove(task);
        }
    }
}
