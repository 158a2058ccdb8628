package dev.retrofuse.agent.guard.concurrent;

import org.jspecify.annotations.Nullable;

/** Carries a cancellation to whatever is being waited for, even if it comes before that has begun. */
public final class Cancellation {
    private volatile boolean cancelled;
    private volatile @Nullable Runnable action;

    public Cancellation() {}

    /** Replaces the previous action. In a race it may run twice, so it must not mind that. */
    public void onCancel(Runnable next) {
        action = next;
        if (cancelled) {
            next.run();
        }
    }

    public void cancel() {
        cancelled = true;
        Runnable current = action;
        if (current != null) {
            current.run();
        }
    }

    public boolean isCancelled() {
        return cancelled;
    }
}
