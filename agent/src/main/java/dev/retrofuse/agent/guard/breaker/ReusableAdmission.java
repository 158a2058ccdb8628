package dev.retrofuse.agent.guard.breaker;

import dev.retrofuse.agent.guard.concurrent.SlowCallScanner;
import dev.retrofuse.agent.jvm.Log;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import org.jspecify.annotations.Nullable;

/**
 * The admission of a thread's inline calls. It sets no deadline for a slow-call limit, which would take an object and a
 * lock for each call. The {@link SlowCallScanner} sets one if it finds a call still running. The invariants:
 *
 * <ul>
 *   <li>Whoever clears {@link #running} decides whether the call gets a deadline.
 *   <li>The scanner works under this object's monitor, so a caller that has lost that race waits for it there.
 *   <li>The caller sets {@link #running} before it checks its enrolment, and the scanner ends the enrolment before it
 *       looks at {@link #running}. So no call is missed by both.
 * </ul>
 */
@SuppressWarnings({"UnusedVariable", "MultiVariableDeclaration"})
public final class ReusableAdmission extends Admission {
    private static final AtomicIntegerFieldUpdater<ReusableAdmission> RUNNING =
            AtomicIntegerFieldUpdater.newUpdater(ReusableAdmission.class, "running");

    private volatile int running;
    private volatile @Nullable SlowCallScanner enrolledIn;
    private boolean scanned;
    private String rule = "";
    private Duration limit = Duration.ZERO;
    private long since;

    /** Keeps what other threads read off the cache lines that this thread writes. */
    private long p1, p2, p3, p4, p5, p6, p7, p8;

    @Override
    @SuppressWarnings("ReferenceEquality") // Only to save the write barriers.
    void watch(String ruleName, Duration slowCall, long now) {
        if (slowCall.toNanos() < SlowCallScanner.INTERVAL_NANOS) {
            super.watch(ruleName, slowCall, now);
            return;
        }
        if (rule != ruleName || limit != slowCall) {
            rule = ruleName;
            limit = slowCall;
        }
        since = now;
        scanned = true;
        running = 1;
        SlowCallScanner scanner = breaker().scheduler.slowCalls;
        if (enrolledIn != scanner) {
            enrolledIn = scanner;
            try {
                scanner.enrol(this::visit);
            } catch (RuntimeException | Error notEnrolled) {
                enrolledIn = null;
                throw notEnrolled;
            }
        }
    }

    @Override
    void stopScanning(boolean stillRunning) {
        if (!scanned) {
            return;
        }
        if (stillRunning || !RUNNING.compareAndSet(this, 1, 0)) {
            setDeadlineIfRunning();
        }
        scanned = false;
    }

    private void visit() {
        enrolledIn = null;
        setDeadlineIfRunning();
    }

    private synchronized void setDeadlineIfRunning() {
        if (!RUNNING.compareAndSet(this, 1, 0)) {
            return;
        }
        try {
            breaker().machine.watchMidway(shared(), rule, since, limit);
        } catch (VirtualMachineError noAlarm) {
            Log.fault("timing a call", noAlarm);
        }
    }
}
