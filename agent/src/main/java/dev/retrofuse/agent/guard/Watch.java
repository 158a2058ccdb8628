package dev.retrofuse.agent.guard;

import dev.retrofuse.internal.Clock;
import dev.retrofuse.internal.Deadlines;
import dev.retrofuse.internal.Failure;
import dev.retrofuse.internal.Ticket;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;

/**
 * The race between one attempt and its deadline. The lock makes it a clean one: once {@link #stop} returns, the
 * deadline has either done all its work or will never do any, so no interrupt of ours can arrive late.
 */
final class Watch implements Runnable {
    private final Lock lock = new ReentrantLock();
    private final Ticket ticket;
    private final Supplier<Failure> failure;
    private final Runnable onExpiry;
    private Clock.Alarm alarm = Clock.Alarm.NONE;
    private boolean stopped;
    private boolean expired;

    Watch(Ticket ticket, Supplier<Failure> failure, Runnable onExpiry) {
        this.ticket = ticket;
        this.failure = failure;
        this.onExpiry = onExpiry;
    }

    void start(Deadlines deadlines, long now) {
        alarm = deadlines.set(now, this);
    }

    @Override
    public void run() {
        lock.lock();
        try {
            if (!stopped) {
                expired = true;
                ticket.failNow(failure.get());
                onExpiry.run();
            }
        } finally {
            lock.unlock();
        }
    }

    void passOnIfInTime(Pending running, Promise first) {
        running.whenDone(outcome -> {
            if (stop()) {
                first.complete(outcome);
            }
        });
    }

    /** True if the attempt was in time. */
    boolean stop() {
        alarm.cancel();
        lock.lock();
        try {
            stopped = true;
            return !expired;
        } finally {
            lock.unlock();
        }
    }
}
