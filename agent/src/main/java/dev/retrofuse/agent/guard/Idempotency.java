package dev.retrofuse.agent.guard;

import org.jspecify.annotations.Nullable;

/** Gives calls with an equal key one run: the first leads, concurrent ones wait for it, later ones get its result. */
public final class Idempotency {
    private final CacheKey key;
    private final ResultCache cache;

    public Idempotency(CacheKey key, ResultCache cache) {
        this.key = key;
        this.cache = cache;
    }

    Step<Call> around(Step<Call> inner, Fallbacks fallbacks, @Nullable Timeout timeout) {
        return call -> {
            EntryKey entry = call.cacheKey(key);
            if (entry == null || !call.allowsStandIns()) {
                return inner.run(call);
            }
            return Pending.repeat(() -> {
                Flight own = new Flight();
                Flight running = cache.flights.putIfAbsent(entry, own);
                if (running == null) {
                    return lead(call, entry, own, inner);
                }
                Outcome kept = cache.get(entry);
                if (kept != null) {
                    return kept;
                }
                return running.answered.now() == null || timeout == null
                        ? follow(call, running)
                        : awaitStraggler(call, running, timeout, fallbacks);
            });
        };
    }

    /** True once for each key, so that a body which does its work at once does not do it again for a duplicate. */
    boolean isFirstOfItsKey(Call call) {
        EntryKey entry = call.cacheKey(key);
        return entry == null || (!cache.flights.containsKey(entry) && cache.reserve(entry));
    }

    private Pending lead(Call call, EntryKey entry, Flight flight, Step<Call> inner) {
        try {
            Outcome kept = cache.get(entry);
            return (kept != null ? kept : inner.run(call)).then(outcome -> land(call, entry, flight, outcome));
        } catch (RuntimeException | Error fault) {
            end(entry, flight, Outcome.AGAIN);
            throw fault;
        }
    }

    private Outcome land(Call call, EntryKey entry, Flight flight, Outcome outcome) {
        boolean kept = keep(call, entry, outcome);
        // The others run for themselves if the leader was cancelled, its key changed, or only one can read its result.
        boolean cutShort =
                outcome.kind == Outcome.Kind.CANCELLED || (outcome.callsForFallback() && call.isPastRecovery());
        boolean shared = !cutShort && Results.canBeShared(outcome.value()) && (kept || entry.isIntact(call.rule));
        Outcome forFollowers = shared ? outcome : Outcome.AGAIN;
        if (call.straggler == null) {
            end(entry, flight, forFollowers);
        } else {
            flight.answered.complete(forFollowers);
            call.straggler.whenDone(late -> {
                if (!kept) {
                    keep(call, entry, late);
                }
                end(entry, flight, Outcome.AGAIN);
            });
        }
        return outcome;
    }

    private boolean keep(Call call, EntryKey entry, Outcome outcome) {
        boolean worthIt = outcome.isWorthKeeping() && entry.isIntact(call.rule);
        if (worthIt) {
            cache.put(entry, outcome.value());
        }
        return worthIt;
    }

    private void end(EntryKey entry, Flight flight, Outcome forFollowers) {
        cache.flights.remove(entry, flight);
        flight.answered.complete(forFollowers);
        flight.ended.complete(Outcome.AGAIN);
    }

    private static Pending follow(Call call, Flight flight) {
        return call.await(copyOf(flight.answered.now() == null ? flight.answered : flight.ended), Call.FOREVER);
    }

    /** An abandoned body still has the key. Waiting for it is this call's one attempt, under the same timeout. */
    private static Pending awaitStraggler(Call call, Flight flight, Timeout timeout, Fallbacks fallbacks) {
        return call.await(copyOf(flight.ended), timeout.nanos())
                .then(outcome ->
                        outcome == Outcome.TIME_UP ? fallbacks.recover(call, timeout.expired(call, null)) : outcome);
    }

    /** A waiter that gives up completes its promise, so each needs its own. */
    private static Promise copyOf(Promise shared) {
        Promise own = new Promise();
        shared.whenDone(own::complete);
        return own;
    }

    /** One key's run. It ends after it has answered only if its body was abandoned. */
    static final class Flight {
        final Promise answered = new Promise();
        final Promise ended = new Promise();
    }
}
