package dev.retrofuse.agent.guard.timeout;

import dev.retrofuse.agent.guard.concurrent.Lease;
import dev.retrofuse.internal.Clock;

/**
 * The race between one attempt and its deadline. The monitor makes it a clean one: once {@link #stop} returns, the
 * deadline has either done all its work or will never do any, so no interrupt of ours can arrive late.
 */
final class TimeoutTask implements Lease, Runnable {
    Clock.Alarm alarm = Clock.Alarm.NONE;

    private final Runnable onExpiry;
    private boolean stopped;
    private boolean expired;

    TimeoutTask(Runnable onExpiry) {
        this.onExpiry = onExpiry;
    }

    @Override
    public synchronized void run() {
        if (!stopped) {
            expired = true;
            onExpiry.run();
        }
    }

    /** True if the attempt was in time. */
    synchronized boolean stop() {
        stopped = true;
        return !expired;
    }

    @Override
    public void release() {
        stop();
        alarm.cancel();
    }
}
