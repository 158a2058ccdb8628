package dev.retrofuse.agent.guard.timeout;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.retrofuse.agent.guard.concurrent.Scheduler;
import org.jspecify.annotations.Nullable;

/**
 * Interrupts the thread at the deadline, and has a worker close the socket that it is blocked on.
 *
 * <p>If the attempt goes on, the timer keeps checking, and closes a socket that it finds the thread on twice in a row. To
 * close each one at first use would break those that never block, such as a log's, and would empty a pool that tests one
 * idle connection after another.
 */
final class SocketAbort implements Interruption {
    private static final long CHECK_NANOS = MILLISECONDS.toNanos(50);

    private final OwnInterrupt interrupt = new OwnInterrupt();
    private final SocketWatch watch = SocketWatch.ofThisThread();
    private final Scheduler scheduler;
    private boolean running;
    private boolean expired;

    SocketAbort(Scheduler scheduler) {
        this.scheduler = scheduler;
    }

    @Override
    public void begin() {
        synchronized (watch) {
            watch.attemptBegan();
            running = true;
        }
    }

    @Override
    public void send() {
        synchronized (watch) {
            if (!running) {
                return;
            }
            watch.attemptExpired();
            expired = true;
            WatchedOperation blocked = watch.latest();
            if (blocked != null && blocked.claim()) {
                // The worker sends the interrupt too, since interrupting a thread on a channel closes that channel.
                scheduler.workers().execute(() -> blocked.close(interrupt::send));
            } else {
                // While the lock is held, the thread cannot start on a channel.
                interrupt.send();
            }
        }
        checkLater(null);
    }

    @Override
    public boolean withdraw() {
        end();
        return interrupt.withdraw();
    }

    @Override
    public void release() {
        try {
            end();
        } finally {
            interrupt.release();
        }
    }

    private void end() {
        synchronized (watch) {
            if (running) {
                watch.attemptEnded(expired);
                running = false;
            }
        }
    }

    private void checkLater(@Nullable Object socketNow) {
        scheduler.schedule(CHECK_NANOS, () -> check(socketNow));
    }

    private void check(@Nullable Object socketBefore) {
        synchronized (watch) {
            if (!running) {
                return;
            }
            WatchedOperation operation = watch.latest();
            if (operation == null || !operation.isUnclaimed()) {
                checkLater(null);
                return;
            }
            checkLater(operation.socket);
            if (operation.socket == socketBefore && operation.claim()) {
                scheduler.workers().execute(operation::close);
            }
        }
    }
}
