package dev.retrofuse.agent.guard;

import dev.retrofuse.internal.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Comes by each {@link Stopwatch} soon after it has been used, and gives a deadline to the call that it finds running.
 * So a busy thread pays for the timer a few times a second, and not for each call.
 */
final class Patrol {
    /** A call with a shorter limit than this cannot wait for the patrol. */
    static final Duration INTERVAL = Duration.ofMillis(250);

    private final Clock clock;
    private final Lock lock = new ReentrantLock();

    /** Null unless a round is scheduled. Ending that takes no heap, so a full one cannot stop the rounds for good. */
    private @Nullable List<Stopwatch> enrolled;

    Patrol(Clock clock) {
        this.clock = clock;
    }

    /** For one visit. */
    void enrol(Stopwatch stopwatch) {
        lock.lock();
        try {
            if (enrolled == null) {
                List<Stopwatch> due = new ArrayList<>();
                clock.schedule(INTERVAL.toNanos(), () -> round(due));
                enrolled = due;
            }
            enrolled.add(stopwatch);
        } finally {
            lock.unlock();
        }
    }

    private void round(List<Stopwatch> due) {
        lock.lock();
        try {
            enrolled = null;
        } finally {
            lock.unlock();
        }
        for (int i = 0; i < due.size(); i++) {
            due.get(i).visit();
        }
    }
}
