package dev.retrofuse.agent.guard.concurrent;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.retrofuse.internal.Clock;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Looks at each thread soon after it has made an inline call with a slow-call limit, so that a call which is still
 * running can be given its deadline. A busy thread then pays for the timer a few times a second, and not for each call.
 */
public final class SlowCallScanner {
    /** A call with a shorter limit than this cannot wait for the scan. */
    public static final long INTERVAL_NANOS = MILLISECONDS.toNanos(250);

    private final Clock clock;

    /** Null unless a scan is scheduled. Guarded by this scanner's monitor. */
    private @Nullable List<Runnable> enrolled;

    SlowCallScanner(Clock clock) {
        this.clock = clock;
    }

    /** For one visit. */
    public synchronized void enrol(Runnable visit) {
        if (enrolled == null) {
            List<Runnable> due = new ArrayList<>();
            clock.schedule(INTERVAL_NANOS, () -> scan(due));
            enrolled = due;
        }
        enrolled.add(visit);
    }

    /** It takes no heap, so a full one cannot stop the scans for good. */
    private void scan(List<Runnable> due) {
        synchronized (this) {
            enrolled = null;
        }
        for (int i = 0; i < due.size(); i++) {
            due.get(i).run();
        }
    }
}
