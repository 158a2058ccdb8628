package dev.retrofuse.agent.guard;

import static java.util.Objects.requireNonNull;

import dev.retrofuse.agent.jvm.Log;
import dev.retrofuse.internal.Permit;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Stands in for the {@link Admission} of a call with a key or a slow-call limit, and is reused for its thread's next
 * call. A call that just succeeds never needs the real one, nor a deadline. Otherwise it is made by whoever needs it
 * first: the caller, for a failure or a nested call, or the {@link Patrol}, for a call that lasts. The invariants:
 *
 * <ul>
 *   <li>Whoever stops the watch has the call, and either ends it or makes its admission.
 *   <li>The caller writes the fields again only after one of those, so the winner reads them whole.
 *   <li>The caller starts the watch before it checks its enrolment, and the patrol ends the enrolment before it looks
 *       at the watch. So no running call is missed by both.
 * </ul>
 */
final class Stopwatch {
    private static final int STOPPED = 0;
    private static final int RUNNING = 1;
    private static final AtomicIntegerFieldUpdater<Stopwatch> STATE =
            AtomicIntegerFieldUpdater.newUpdater(Stopwatch.class, "state");

    private final Lock lock = new ReentrantLock();
    private @Nullable Rule rule;
    private @Nullable String key;
    private @Nullable Gate gate;
    private @Nullable Permit permit;
    private boolean timed;
    private long start;
    private @Nullable Admission admission;

    /** If the patrol runs out of heap with a call on its hands, the caller makes the admission. */
    private boolean admissionOwed;

    private volatile int state;
    private volatile @Nullable Patrol enrolledIn;

    /** False, with nothing counted, unless the key's breaker is closed. */
    boolean tryStart(Guard guard, @Nullable String callKey) {
        Gate chosen = guard.breaker.forKey(callKey).gate;
        Permit granted = chosen.machine.permitIfClosed();
        if (granted == null) {
            return false;
        }
        // As in a frame, what stays the same is not written again, which saves the write barriers.
        if (rule != guard.rule) {
            rule = guard.rule;
        }
        if (permit != granted) {
            permit = granted;
            gate = chosen;
        }
        key = callKey;
        timed = chosen.tuning().timesCalls();
        start = timed ? chosen.clock.nanos() : 0;
        // Taking the slot is the fence between this write and the read of the enrolment.
        STATE.lazySet(this, RUNNING);
        int inFlight = chosen.slots.takeRegardless();
        if (timed) {
            chosen.measured().started(inFlight);
            if (enrolledIn != guard.scheduler.patrol) {
                enrol(guard.scheduler.patrol);
            }
        }
        return true;
    }

    /** False if the call has been given its admission, and must end through that. */
    boolean trySucceed() {
        if (!STATE.compareAndSet(this, RUNNING, STOPPED)) {
            return false;
        }
        Gate held = requireNonNull(gate);
        held.slots.release();
        if (timed) {
            held.measured().ended(held.clock.nanos() - start, false, true);
        }
        requireNonNull(permit).succeeded();
        held.machine.passOnIfDropped();
        return true;
    }

    /** For the caller, while its call is running. */
    Admission admission() {
        admitIfRunning();
        return requireNonNull(admission);
    }

    @Nullable
    String key() {
        return key;
    }

    Breaker breaker() {
        return requireNonNull(gate).breaker;
    }

    void endEnrolment() {
        enrolledIn = null;
    }

    void admitIfRunning() {
        lock.lock();
        try {
            admissionOwed |= state == RUNNING && STATE.compareAndSet(this, RUNNING, STOPPED);
            if (admissionOwed) {
                admit(requireNonNull(gate), requireNonNull(permit));
            }
        } finally {
            lock.unlock();
        }
    }

    private void admit(Gate held, Permit granted) {
        Admission made = timed
                ? new Admission.Timed(granted, held.slots, held.measured(), held.clock, start)
                : new Admission(granted, held.slots);
        if (timed) {
            held.machine.watchMidway(made, requireNonNull(rule).name(), start);
        }
        admission = made;
        admissionOwed = false;
    }

    private void enrol(Patrol patrol) {
        try {
            enrolledIn = patrol;
            patrol.enrol(this);
        } catch (Throwable fault) {
            // This call goes unwatched, but is counted, and the next one tries again.
            enrolledIn = null;
            Log.fault("timing a call", fault);
        }
    }
}
