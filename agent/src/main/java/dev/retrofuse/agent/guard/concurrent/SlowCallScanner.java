package dev.retrofuse.agent.guard.concurrent;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.retrofuse.internal.Clock;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Looks at each thread soon after it has made an inline call with a slow-call limit, so that a call which is still
 * running can be given its deadline. A busy thread then pays for the timer a few times a second, and not for each call.
 *
 * <p>It also runs each auto breaker's tick, so {@link #INTERVAL_NANOS} is the length of that tick.
 */
public final class SlowCallScanner {
    /** A call with a shorter limit than this cannot wait for the scan. */
    public static final long INTERVAL_NANOS = MILLISECONDS.toNanos(250);

    private final Clock clock;

    /** The newest visit. It takes no lock, since each call enrols if each has a new virtual thread. */
    private final AtomicReference<@Nullable Visit> enrolled = new AtomicReference<>();

    private final Runnable scan = this::scan;

    /** Written under this scanner's monitor. The scan clears it before it takes the visits, so none is missed. */
    private volatile boolean scheduled;

    /** What a scan has taken and not yet visited. Only the clock's thread uses it. */
    private @Nullable Visit due;

    SlowCallScanner(Clock clock) {
        this.clock = clock;
    }

    /** For one visit. If this throws, the visit may be made all the same. */
    public void enrol(Runnable action) {
        // First, so that visits cannot pile up while the clock refuses.
        ensureScheduled();
        Visit visit = new Visit(action);
        do {
            visit.next = enrolled.get();
        } while (!enrolled.compareAndSet(visit.next, visit));
        ensureScheduled();
    }

    private void ensureScheduled() {
        if (!scheduled) {
            schedule();
        }
    }

    private synchronized void schedule() {
        if (!scheduled) {
            clock.schedule(INTERVAL_NANOS, scan);
            scheduled = true;
        }
    }

    /** It takes no heap, so a full one cannot stop the scans for good. If a visit throws, the clock runs the scan again. */
    private void scan() {
        synchronized (this) {
            scheduled = false;
        }
        visitDue();
        due = enrolled.getAndSet(null);
        visitDue();
    }

    private void visitDue() {
        for (; due != null; due = due.next) {
            due.action.run();
        }
    }

    private static final class Visit {
        final Runnable action;

        @Nullable
        Visit next;

        Visit(Runnable action) {
            this.action = action;
        }
    }
}
