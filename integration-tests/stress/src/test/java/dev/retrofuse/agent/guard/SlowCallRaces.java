package dev.retrofuse.agent.guard;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;

import dev.retrofuse.agent.guard.breaker.Admission;
import dev.retrofuse.agent.guard.breaker.AdmissionMode;
import dev.retrofuse.agent.guard.breaker.Breaker;
import dev.retrofuse.agent.guard.breaker.BreakerConfig;
import dev.retrofuse.agent.guard.breaker.Gate;
import dev.retrofuse.agent.guard.breaker.ReusableAdmission;
import dev.retrofuse.agent.guard.concurrent.Scheduler;
import dev.retrofuse.agent.status.RuleStatus;
import dev.retrofuse.internal.Clock;
import dev.retrofuse.internal.Reading;
import dev.retrofuse.testing.Rig;
import java.time.Duration;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.III_Result;

/** A caller and the slow-call scanner on one reusable admission, or on the list of visits. */
public final class SlowCallRaces {
    private SlowCallRaces() {}

    @JCStressTest
    @Outcome(id = "1, 1, 1", expect = ACCEPTABLE, desc = "one call succeeded, and the next is in flight and slow")
    @State
    public static class TheScannerComesBetweenTwoCalls implements Clock {
        private static final Rig SHARED = new Rig();
        private static final BreakerConfig TUNING = Rig.tuning(settings -> settings.slowCall = Duration.ofSeconds(1));

        private final Queue<Runnable> alarms = new ConcurrentLinkedQueue<>();
        private final Scheduler scheduler = new Scheduler(this, Runnable::run, Runnable::run);
        private final Breaker breaker = new Breaker("b", TUNING, scheduler, SHARED.registry);
        private final Gate gate = new Gate(breaker, new RuleStatus("prices"), false, false);
        private final Admission first = new ReusableAdmission();
        private final Runnable round;

        public TheScannerComesBetweenTwoCalls() {
            first.acquire(gate, breaker, AdmissionMode.NORMAL, false);
            round = alarms.remove();
        }

        @Actor
        public void endOneCallAndStartTheNext() {
            first.succeeded();
            (first.isReusable() ? first : new ReusableAdmission()).acquire(gate, breaker, AdmissionMode.NORMAL, false);
        }

        @Actor
        public void scan() {
            round.run();
        }

        @Arbiter
        public void runEveryAlarm(III_Result result) {
            while (!alarms.isEmpty()) {
                alarms.remove().run();
            }
            Reading totals = breaker.read();
            result.r1 = (int) totals.successful;
            result.r2 = breaker.callsInFlight();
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

    @JCStressTest
    @Outcome(id = "1, 1, 0", expect = ACCEPTABLE, desc = "each is visited once, by this scan or the next")
    @State
    public static class AnEnrolmentMeetsAScan {
        private final ManualClock clock = new ManualClock();
        private final AtomicInteger early = new AtomicInteger();
        private final AtomicInteger late = new AtomicInteger();
        private final Runnable scan;

        public AnEnrolmentMeetsAScan() {
            clock.scheduler.slowCalls.enrol(early::incrementAndGet);
            scan = clock.takeAlarm();
        }

        @Actor
        public void enrol() {
            clock.scheduler.slowCalls.enrol(late::incrementAndGet);
        }

        @Actor
        public void scan() {
            scan.run();
        }

        @Arbiter
        public void scanAgain(III_Result result) {
            clock.advance(Duration.ZERO);
            result.r1 = early.get();
            result.r2 = late.get();
            result.r3 = clock.pendingAlarms();
        }
    }
}
