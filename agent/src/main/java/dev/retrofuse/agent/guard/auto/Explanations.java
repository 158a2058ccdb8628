package dev.retrofuse.agent.guard.auto;

import dev.retrofuse.agent.guard.pool.PoolLoad;

/** Puts what an auto breaker sees into words. */
final class Explanations {
    /** Auto then protects less, which its users must be told. */
    volatile boolean poolIsUnknown;

    private final Baseline usual;
    private final Answers answers;
    private final RunningCalls running;
    private final Symptoms symptoms;

    Explanations(Baseline usual, Answers answers, RunningCalls running, Symptoms symptoms) {
        this.usual = usual;
        this.answers = answers;
        this.running = running;
        this.symptoms = symptoms;
    }

    String health() {
        String usually =
                usual.isKnown() ? usualLatency() + ", at " + Figures.rate(usual.rate()) : "no call has succeeded yet";
        return poolIsUnknown ? usually + "; its callers' thread pool is unknown" : usually;
    }

    String silence(long now) {
        return answers.unanswered() + " calls have had no answer for " + Figures.time(answers.silence(now)) + ", and "
                + usualLatency();
    }

    String slowness(long now) {
        if (!usual.isKnown() && answers.unanswered() > 0) {
            return silence(now);
        }
        int stalled = running.startedBefore(now - usual.stall());
        if (stalled > 0) {
            return stalled + " of " + running.count() + " calls have run for over " + Figures.time(usual.stall())
                    + ", and " + usualLatency();
        }
        return running.count() + " calls are running and " + Figures.rate(symptoms.answerRate())
                + " are answered, where " + Figures.rate(usual.rate()) + " is usual";
    }

    String starvation(PoolLoad pool, long now) {
        return slowness(now) + "; " + pool.queued + " requests wait for one of " + pool.size + " threads";
    }

    private String usualLatency() {
        return usual.isKnown() ? Figures.time(usual.latency()) + " is usual" : "none has succeeded yet";
    }
}
