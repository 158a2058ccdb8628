package dev.retrofuse.agent.guard;

import dev.retrofuse.CircuitState;
import dev.retrofuse.agent.guard.Outcome.Kind;
import dev.retrofuse.agent.jvm.Log;
import dev.retrofuse.agent.status.Observations;
import dev.retrofuse.internal.Clock;
import dev.retrofuse.internal.Permit;
import dev.retrofuse.internal.StateMachine;
import dev.retrofuse.internal.Ticket;
import org.jspecify.annotations.Nullable;

/** Lets calls in to one breaker: it asks the state, then the limits, and starts measuring those that it admits. */
final class Gate {
    final Breaker breaker;
    final StateMachine machine;
    final Clock clock;
    final Slots slots = new Slots();
    final Outcome whileOpen;

    private final RateLimiter rate = new RateLimiter();
    private volatile Tuning tuning;
    private volatile @Nullable Observations observations;

    Gate(Breaker breaker, StateMachine machine, Clock clock, Tuning tuning) {
        this.breaker = breaker;
        this.machine = machine;
        this.clock = clock;
        this.tuning = tuning;
        this.whileOpen = Outcome.deferred(Kind.REJECTED, own -> own.circuitOpen(machine.name(), machine.retryAfter()));
        slots.setLimit(tuning.maxConcurrent);
    }

    Tuning tuning() {
        return tuning;
    }

    void retune(Tuning next) {
        tuning = next;
        slots.setLimit(next.maxConcurrent);
    }

    /** Null until a call has been timed. */
    @Nullable
    Observations observations() {
        return observations;
    }

    Observations measured() {
        Observations known = observations;
        return known != null ? known : startObserving();
    }

    /** See {@link Attempt#admit}. */
    Pending admit(Attempt attempt) {
        if (attempt.call.admitted) {
            return start(attempt, machine.acquireRegardless(), slots.takeRegardless());
        }
        Permit permit = machine.tryAcquire();
        if (permit == null) {
            return refuse(attempt, whileOpen);
        }
        if (breaker.isBare() && !attempt.needsTicket()) {
            attempt.permit = permit;
            return Outcome.GO_AHEAD;
        }
        Tuning limits = tuning;
        if (!limits.hasLimits()) {
            return start(attempt, permit, slots.takeRegardless());
        }
        return takeLimits(attempt.call, limits).then(answer -> {
            if (answer == Outcome.GO_AHEAD) {
                return startUnlessOpenedMeanwhile(attempt, permit, limits);
            }
            if (answer == Outcome.GAVE_UP) {
                // Through a ticket, since this key may have been evicted during the wait.
                new Ticket(permit).ignored();
                return answer;
            }
            permit.release();
            machine.countRejection();
            return refuse(attempt, answer);
        });
    }

    /** For an {@link Assembly}, which takes no token from the rate limit and is measured only if it fails. */
    @Nullable
    Ticket admitIfFree(Rule rule) {
        Tuning limits = tuning;
        if (machine.state() != CircuitState.CLOSED || !rate.hasRoom(limits, clock.nanos()) || !slots.tryTakeNow()) {
            return null;
        }
        long start = clock.nanos();
        Admission admission = new Admission(machine.acquireRegardless(), slots) {
            @Override
            protected void ended(boolean failed, boolean succeeded) {
                super.ended(failed, succeeded);
                if (failed && limits.timesCalls()) {
                    measured().ended(clock.nanos() - start, true, false);
                }
            }
        };
        watch(admission, rule, start);
        return admission;
    }

    /** The rate first, so that a call holds no slot while it waits its turn. {@code max-wait} covers both. */
    private Pending takeLimits(Call call, Tuning limits) {
        long turn = limits.rateCalls == 0 ? 0 : rate.reserve(limits, clock.nanos());
        if (turn == RateLimiter.REFUSED) {
            return overLimit("rate-limit", limits);
        }
        boolean mayWait = !call.isObserved();
        return call.pause(mayWait ? turn : 0)
                .then(waited ->
                        waited == Outcome.TIME_UP ? slots.take(call, mayWait ? limits.maxWaitNanos - turn : 0) : waited)
                .then(answer -> {
                    if (answer != Outcome.GO_AHEAD) {
                        rate.refund(limits);
                    }
                    return answer == Outcome.TIME_UP ? overLimit("max-concurrent", limits) : answer;
                });
    }

    /** A call that has queued asks again if the breaker has moved meanwhile. */
    private Outcome startUnlessOpenedMeanwhile(Attempt attempt, Permit before, Tuning limits) {
        Permit permit = before;
        if (limits.maxWaitNanos > 0 && !machine.stillHonours(before)) {
            before.release();
            permit = machine.tryAcquire();
        }
        if (permit != null) {
            return start(attempt, permit, slots.inUse());
        }
        slots.release();
        rate.refund(limits);
        return refuse(attempt, whileOpen);
    }

    private Outcome overLimit(String key, Tuning limits) {
        return Outcome.deferred(
                Kind.REJECTED,
                own -> own.rejected(
                        "breaker \"" + machine.name() + "\" is at its " + key + " of " + limits.description.get(key)));
    }

    /** An observed call runs all the same. It is measured, and moves nothing. */
    private Outcome refuse(Attempt attempt, Outcome refusal) {
        return attempt.call.isObserved() ? start(attempt, Admission.UNCOUNTED, slots.watchRefusedCall()) : refusal;
    }

    private Outcome start(Attempt attempt, Permit permit, int inFlight) {
        if (!tuning.timesCalls() && !(attempt.primary && attempt.call.guard.hasTimeout)) {
            attempt.permit = new Admission(permit, slots);
            return Outcome.GO_AHEAD;
        }
        Observations measured = measured();
        measured.started(inFlight);
        long now = clock.nanos();
        Admission admission = new Admission.Timed(permit, slots, measured, clock, now);
        attempt.permit = admission;
        watch(admission, attempt.rule, now);
        return Outcome.GO_AHEAD;
    }

    private void watch(Admission admission, Rule rule, long start) {
        try {
            machine.watch(admission, rule.name(), start);
        } catch (VirtualMachineError noAlarm) {
            Log.fault("timing a call", noAlarm);
        }
    }

    private synchronized Observations startObserving() {
        Observations first = observations != null ? observations : new Observations();
        observations = first;
        return first;
    }
}
