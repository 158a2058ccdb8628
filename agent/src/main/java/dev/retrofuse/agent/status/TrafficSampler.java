package dev.retrofuse.agent.status;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;

/** Ends an interval of every breaker's {@link Traffic}, and knows when each began. Its monitor keeps them in step. */
public final class TrafficSampler {
    private static final Duration INTERVAL = Duration.ofSeconds(10);

    /** When each interval began, oldest first. The last has not ended yet. */
    final Deque<Instant> starts = new ArrayDeque<>();

    private final Collection<BreakerView> breakers;

    /** @param breakers a live view */
    TrafficSampler(Collection<BreakerView> breakers) {
        this.breakers = breakers;
        starts.add(Instant.now());
    }

    /** Runs until its thread is interrupted. */
    public void run() {
        try {
            while (true) {
                Thread.sleep(INTERVAL.toMillis());
                endInterval();
            }
        } catch (InterruptedException detached) {
            Thread.currentThread().interrupt();
        }
    }

    synchronized void endInterval() {
        starts.add(Instant.now());
        if (starts.size() > Traffic.INTERVALS + 1) {
            starts.remove();
        }
        for (BreakerView breaker : breakers) {
            breaker.history().traffic.endInterval(breaker.peek());
        }
    }
}
