package dev.retrofuse.agent.guard;

import static java.util.Objects.requireNonNull;

import dev.retrofuse.agent.jvm.Log;
import dev.retrofuse.agent.status.Observations;
import dev.retrofuse.internal.Permit;
import java.time.Duration;
import java.util.Objects;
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

    /** Stopped for an admission that is not made yet. If the patrol runs out of heap here, the caller makes it. */
    private static final int ADMITTING = 2;

    private static final AtomicIntegerFieldUpdater<Stopwatch> STATE =
            AtomicIntegerFieldUpdater.newUpdater(Stopwatch.class, "state");

    private final Lock lock = new ReentrantLock();
    private @Nullable Rule rule;
    private @Nullable String key;
    private @Nullable Gate gate;
    private @Nullable Permit permit;
    private @Nullable Duration slowCall;
    private long start;
    private @Nullable Admission admission;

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
        Duration limit = chosen.machine.settings().slowCall;
        if (!Objects.equals(slowCall, limit)) {
            slowCall = limit;
        }
        Observations measured = limit == null ? null : chosen.measured();
        start = limit == null ? 0 : chosen.clock.nanos();
        // Taking the slot is the fence between this write and the read of the enrolment.
        STATE.lazySet(this, RUNNING);
        int inFlight = chosen.slots.takeRegardless();
        if (measured != null) {
            measured.started(inFlight);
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
        if (slowCall != null) {
            held.measured().ended(held.clock.nanos() - start, false, true);
        }
        requireNonNull(permit).succeeded();
        held.machine.passOnIfDropped();
        return true;
    }

    /** For the caller. A call that is ending needs no deadline any more. */
    Admission admission(boolean ending) {
        admitIfRunning(ending);
        return requireNonNull(admission);
    }

    @Nullable
    String key() {
        return key;
    }

    Breaker breaker() {
        return requireNonNull(gate).breaker;
    }

    /** For the patrol. */
    void visit() {
        enrolledIn = null;
        try {
            admitIfRunning(false);
        } catch (Throwable fault) {
            Log.fault("timing a call", fault);
        }
    }

    private void admitIfRunning(boolean ending) {
        lock.lock();
        try {
            if (state == ADMITTING || (state == RUNNING && STATE.compareAndSet(this, RUNNING, ADMITTING))) {
                admit(requireNonNull(gate), requireNonNull(permit), ending);
            }
        } finally {
            lock.unlock();
        }
    }

    private void admit(Gate held, Permit granted, boolean ending) {
        Duration limit = slowCall;
        Admission made = limit != null
                ? new Admission.Timed(granted, held.slots, held.measured(), held.clock, start)
                : new Admission(granted, held.slots);
        admission = made;
        STATE.compareAndSet(this, ADMITTING, STOPPED);
        try {
            if (limit != null && !ending) {
                held.machine.watchMidway(made, requireNonNull(rule).name(), start, limit);
            }
        } catch (VirtualMachineError noAlarm) {
            Log.fault("timing a call", noAlarm);
        }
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
