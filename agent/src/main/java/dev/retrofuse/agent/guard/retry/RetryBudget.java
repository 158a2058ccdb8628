package dev.retrofuse.agent.guard.retry;

import java.util.concurrent.atomic.AtomicLong;

/**
 * Keeps extra attempts to a share of recent calls. Each call earns that share of one, and savings stop at what the last
 * hundred calls would earn. It starts with one call's extra attempts, so that a quiet app can make any at all.
 */
public final class RetryBudget {
    private static final long ONE_ATTEMPT = 1_000_000;
    private static final int RECENT_CALLS = 100;
    private static final long UNUSED = -1;

    private final AtomicLong balance;
    private final long share;

    /** @param balance from {@link #newBalance}; all of a rule's methods share one, which outlasts a reload */
    public RetryBudget(double percent, AtomicLong balance) {
        this.share = Math.round(percent / 100 * ONE_ATTEMPT);
        this.balance = balance;
    }

    public static AtomicLong newBalance() {
        return new AtomicLong(UNUSED);
    }

    public void earn(int extraAttemptsPerCall) {
        long most = Math.max(share * RECENT_CALLS, share == 0 ? 0 : ONE_ATTEMPT);
        if (balance.get() != most) {
            balance.updateAndGet(
                    saved -> Math.min(most, saved == UNUSED ? extraAttemptsPerCall * ONE_ATTEMPT : saved + share));
        }
    }

    public boolean trySpend() {
        return balance.getAndUpdate(saved -> saved >= ONE_ATTEMPT ? saved - ONE_ATTEMPT : saved) >= ONE_ATTEMPT;
    }
}
