package dev.retrofuse.agent.guard.cache;

import dev.retrofuse.agent.guard.call.Call;
import dev.retrofuse.agent.guard.call.Outcome;
import dev.retrofuse.agent.guard.concurrent.Lease;
import dev.retrofuse.agent.guard.concurrent.Pending;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The one run for an idempotency key, while other calls wait for it. It outlasts its call if the body was abandoned. */
final class Flight implements Lease {
    final Call leader;

    /** Null until the leader has an outcome, and empty if the others must run for themselves. */
    @SuppressWarnings("NullableOptional") // One field, so that a follower reads both facts at once.
    volatile @Nullable Optional<Outcome> answer;

    private final EntryKey key;
    private final ResultCache cache;
    private final Set<Runnable> followers = ConcurrentHashMap.newKeySet(1);
    private volatile boolean bodyRunsOn;
    private volatile boolean ended;

    Flight(Call leader, EntryKey key, ResultCache cache) {
        this.leader = leader;
        this.key = key;
        this.cache = cache;
    }

    boolean hasEnded() {
        return ended;
    }

    /** The follower is run when the flight answers or ends. */
    void add(Runnable follower) {
        followers.add(follower);
    }

    void remove(Runnable follower) {
        followers.remove(follower);
    }

    /** Takes the leader's outcome. */
    Outcome land(Outcome outcome) {
        boolean kept = cache.offer(leader, key, outcome);
        // The others run for themselves if the leader was cancelled, its key changed, or only one can read its result.
        boolean cutShort = outcome.callsForFallback() && leader.isPastRecovery();
        boolean shared = !cutShort && leader.allowsCaches() && outcome.canBeShared() && (kept || key.isIntact(leader));
        Pending<Outcome> abandoned = leader.history.abandonedRun();
        if (abandoned != null) {
            keepKeyUntil(abandoned, !kept);
        }
        answer = shared ? Optional.of(outcome) : Optional.empty();
        return outcome;
    }

    @Override
    public void release() {
        if (!bodyRunsOn) {
            ended = true;
            cache.flights.remove(key, this);
        }
        followers.forEach(Runnable::run);
    }

    private void keepKeyUntil(Pending<Outcome> abandoned, boolean keepsLateResult) {
        bodyRunsOn = true;
        try {
            abandoned.subscribe(late -> endLate(keepsLateResult ? late : null), fault -> endLate(null));
        } catch (RuntimeException | Error notWatched) {
            bodyRunsOn = false;
            throw notWatched;
        }
    }

    private void endLate(@Nullable Outcome late) {
        try {
            if (late != null) {
                cache.offer(leader, key, late);
            }
        } finally {
            bodyRunsOn = false;
            release();
        }
    }
}
