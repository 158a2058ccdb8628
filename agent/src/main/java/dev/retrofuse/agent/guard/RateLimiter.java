package dev.retrofuse.agent.guard;

/** A token bucket that holds one period's calls and refills evenly. It goes into debt for calls that wait their turn. */
final class RateLimiter {
    static final long REFUSED = -1;

    /** Tokens taken and not yet refilled. */
    private double used;

    private long refilledAt;

    /** Takes a token, and returns how long to wait before using it; or refuses, if that would be past max-wait. */
    synchronized long reserve(Tuning limits, long now) {
        double nanosPerCall = (double) limits.ratePeriodNanos / limits.rateCalls;
        if (used == 0 || now - refilledAt > 0) {
            used = used == 0 ? 0 : Math.max(0, used - (now - refilledAt) / nanosPerCall);
            refilledAt = now;
        }
        long wait = (long) Math.max(0, (used + 1 - limits.rateCalls) * nanosPerCall);
        if (wait > limits.maxWaitNanos) {
            return REFUSED;
        }
        used++;
        return wait;
    }

    boolean hasRoom(Tuning limits, long now) {
        long wait = limits.rateCalls == 0 ? 0 : reserve(limits, now);
        if (wait != REFUSED) {
            refund(limits);
        }
        return wait == 0;
    }

    /** For a call that took a token and then did not run. */
    void refund(Tuning limits) {
        if (limits.rateCalls > 0) {
            synchronized (this) {
                used = Math.max(0, used - 1);
            }
        }
    }
}
