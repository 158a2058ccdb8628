package dev.retrofuse.agent.guard.cache;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.retrofuse.agent.guard.call.Call;
import dev.retrofuse.agent.guard.call.Execution;
import dev.retrofuse.agent.guard.call.Outcome;
import dev.retrofuse.agent.guard.call.Policy;
import dev.retrofuse.agent.guard.call.Stage;
import dev.retrofuse.agent.guard.call.Step;
import dev.retrofuse.agent.guard.concurrent.Lease;
import dev.retrofuse.agent.guard.concurrent.Pending;
import dev.retrofuse.agent.guard.concurrent.Promise;
import dev.retrofuse.agent.guard.concurrent.Wakeup;
import dev.retrofuse.agent.guard.timeout.Timeout;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Gives calls with an equal key one run: the first leads, concurrent ones wait for it, later ones get its result. */
public final class Idempotency implements Policy<Call> {
    /** Most waits are over by then, so only the rest pay for asking whether the call waits for itself. */
    private static final long FIRST_LOOK_NANOS = MILLISECONDS.toNanos(50);

    private final CacheKey key;
    private final ResultCache cache;
    private final @Nullable Timeout timeout;

    /** @param timeout bounds the wait for a body that another call has abandoned */
    public Idempotency(CacheKey key, ResultCache cache, @Nullable Timeout timeout) {
        this.key = key;
        this.cache = cache;
        this.timeout = timeout;
    }

    @Override
    public Stage<Call> stage() {
        return Stage.SHARING;
    }

    /** True once for each key, so that a body which does its work at once does not do it again for a duplicate. */
    @Override
    public boolean allowsAssembly(Call call) {
        EntryKey entry = key.of(call);
        return entry == null || (!cache.flights.containsKey(entry) && cache.reserve(entry));
    }

    @Override
    public Pending<Outcome> apply(Call call, Step<Call> next) {
        EntryKey entry = key.of(call);
        if (entry == null || !call.allowsCaches()) {
            return next.run(call);
        }
        Caller caller = new Caller(call, entry, next);
        call.hold(caller);
        return Pending.repeat(caller::round);
    }

    /** One call's way to an answer. Each round ends in an outcome, or is empty after a wait. */
    private final class Caller implements Lease, Runnable {
        private final Call call;
        private final EntryKey entry;
        private final Step<Call> next;
        private @Nullable Flight followed;
        private @Nullable SelfCall origin;
        private boolean cameBeforeAnswer;
        private long followingSince;
        private volatile Promise<Wakeup> signal = new Promise<>();

        Caller(Call call, EntryKey entry, Step<Call> next) {
            this.call = call;
            this.entry = entry;
            this.next = next;
        }

        Pending<Optional<Outcome>> round() {
            signal = new Promise<>();
            Flight running = cache.flights.get(entry);
            boolean free = running == null || running.hasEnded();
            // Read after that, since a flight answers before it ends.
            Optional<Outcome> shared = followed != null && cameBeforeAnswer ? followed.answer : null;
            if (shared != null && shared.isPresent()) {
                return Pending.of(shared);
            }
            if (running == null || free) {
                return tryToLead(running);
            }
            Outcome kept = cache.get(entry);
            if (kept != null) {
                return finish(kept);
            }
            return running == followed ? keepWaiting(running) : follow(running);
        }

        @Override
        public void run() {
            signal.complete(Wakeup.SIGNALLED);
        }

        @Override
        public void release() {
            if (followed != null) {
                followed.remove(this);
            }
        }

        private Pending<Optional<Outcome>> tryToLead(@Nullable Flight ended) {
            Flight own = new Flight(call, entry, cache);
            call.hold(own);
            if (ended == null
                    ? cache.flights.putIfAbsent(entry, own) != null
                    : !cache.flights.replace(entry, ended, own)) {
                return Pending.of(Optional.empty());
            }
            Outcome kept = cache.get(entry);
            return finish((kept != null ? kept : next.run(call)).then(own::land));
        }

        private Pending<Optional<Outcome>> follow(Flight flight) {
            release();
            origin = origin == null ? new SelfCall(call) : origin;
            followed = flight;
            followingSince = call.method.scheduler.nanos();
            cameBeforeAnswer = flight.answer == null;
            flight.add(this);
            // Another round before any wait, since the flight may have ended before it knew of this call.
            return Pending.of(Optional.empty());
        }

        private Pending<Optional<Outcome>> keepWaiting(Flight flight) {
            long waited = call.method.scheduler.nanos() - followingSince;
            if (waited >= FIRST_LOOK_NANOS
                    && flight.answer == null
                    && requireNonNull(origin).holdsUp(flight.leader)) {
                return finish(next.run(call));
            }
            long wait = Math.min(Math.max(FIRST_LOOK_NANOS, waited), Execution.RECHECK_NANOS);
            Pending<Outcome> abandoned = flight.answer == null ? null : flight.leader.history.abandonedRun();
            if (abandoned != null && timeout != null) {
                // Waiting for that body is this call's one attempt, under the same timeout.
                if (waited >= timeout.nanos()) {
                    call.history.noteAbandoned(abandoned);
                    call.resumeWith(timeout.expired(call, null));
                    return finish(next.run(call));
                }
                wait = Math.min(wait, timeout.nanos() - waited);
            }
            return call.await(signal, wait)
                    .then(wakeup ->
                            wakeup == Wakeup.CANCELLED ? finish(Outcome.CALLER_GAVE_UP) : Pending.of(Optional.empty()));
        }

        private Pending<Optional<Outcome>> finish(Pending<Outcome> outcome) {
            return outcome.then(ended -> Pending.of(Optional.of(ended)));
        }
    }
}
