package dev.retrofuse.agent.guard;

import java.util.concurrent.atomic.AtomicLong;

/**
 * Keeps retries to a share of recent calls. Each call earns that share of a retry, and savings stop at what the last
 * hundred calls would earn. It starts with one call's retries, so that a quiet app can retry at all.
 */
final class RetryBudget {
    private static final long ONE_RETRY = 1_000_000;
    private static final int RECENT_CALLS = 100;
    private static final long UNUSED = -1;

    private final AtomicLong balance = new AtomicLong(UNUSED);

    void earn(double percent, int retriesPerCall) {
        long share = Math.round(percent / 100 * ONE_RETRY);
        long most = Math.max(share * RECENT_CALLS, share == 0 ? 0 : ONE_RETRY);
        if (balance.get() != most) {
            balance.updateAndGet(saved -> Math.min(most, saved == UNUSED ? retriesPerCall * ONE_RETRY : saved + share));
        }
    }

    boolean trySpend() {
        return balance.getAndUpdate(saved -> saved >= ONE_RETRY ? saved - ONE_RETRY : saved) >= ONE_RETRY;
    }
}
