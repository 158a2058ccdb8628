package dev.retrofuse.agent.guard;

import dev.retrofuse.internal.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/**
 * Comes by each {@link Stopwatch} soon after it has been used, and gives a deadline to the call that it finds running.
 * So a busy thread pays for the timer a few times a second, and not for each call.
 */
final class Patrol {
    /** A call with a shorter limit than this cannot wait for the patrol. */
    static final Duration INTERVAL = Duration.ofMillis(250);

    private final Clock clock;
    private final Lock lock = new ReentrantLock();
    private List<Stopwatch> enrolled = new ArrayList<>();

    Patrol(Clock clock) {
        this.clock = clock;
    }

    /** For one visit. */
    void enrol(Stopwatch stopwatch) {
        lock.lock();
        try {
            if (enrolled.isEmpty()) {
                clock.schedule(INTERVAL.toNanos(), this::round);
            }
            enrolled.add(stopwatch);
        } finally {
            lock.unlock();
        }
    }

    private void round() {
        List<Stopwatch> due;
        lock.lock();
        try {
            due = enrolled;
            enrolled = new ArrayList<>();
        } finally {
            lock.unlock();
        }
        // All of them first, so that a fault further on leaves none waiting for a visit that never comes.
        due.forEach(Stopwatch::endEnrolment);
        due.forEach(Stopwatch::admitIfRunning);
    }
}
