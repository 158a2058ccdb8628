package dev.retrofuse.agent.guard.limit;

/** A token bucket that holds one period's calls and refills evenly. It goes into debt for calls that wait their turn. */
public final class RateLimiter {
    public static final long REFUSED = -1;

    /** Tokens taken and not yet refilled. */
    private double used;

    private long refilledAt;
    private int capacity;

    /** Takes a token, and returns how long to wait before using it; or refuses, if that would be too long. */
    public synchronized long reserve(int calls, long periodNanos, long maxWaitNanos, long now) {
        if (calls < capacity) {
            // A reload has lowered the limit. What was used under the old one would take many periods to refill.
            used = Math.min(used, calls);
        }
        capacity = calls;
        double nanosPerCall = (double) periodNanos / calls;
        if (used == 0 || now - refilledAt > 0) {
            used = used == 0 ? 0 : Math.max(0, used - (now - refilledAt) / nanosPerCall);
            refilledAt = now;
        }
        long wait = (long) Math.max(0, (used + 1 - calls) * nanosPerCall);
        if (wait > maxWaitNanos) {
            return REFUSED;
        }
        used++;
        return wait;
    }

    /** For a call that took a token and then did not run. */
    public synchronized void refund() {
        used = Math.max(0, used - 1);
    }
}
