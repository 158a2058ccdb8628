package dev.retrofuse.agent.jvm;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** A background loop that is started again whenever it throws, so that it outlasts a spell of full heap in the app. */
public final class LastingLoop implements Runnable {
    private static final long PAUSE_NANOS = SECONDS.toNanos(1);

    private final String step;
    private final Runnable loop;
    private final BooleanSupplier stopped;

    /** For a loop that returns only when it is done. */
    public LastingLoop(String step, Runnable loop) {
        this(step, loop, () -> true);
    }

    /** For a loop that returns on any interrupt. Some apps interrupt every thread, so it starts again unless it was stopped. */
    public LastingLoop(String step, Runnable loop, BooleanSupplier stopped) {
        this.step = step;
        this.loop = loop;
        this.stopped = stopped;
    }

    @Override
    public void run() {
        Throwable fault = null;
        while (true) {
            try {
                // Not in the catch block: with the heap full, even the first use of a class or a literal throws.
                if (fault != null) {
                    LockSupport.parkNanos(PAUSE_NANOS);
                    Log.fault(step, fault);
                }
                fault = null;
                loop.run();
                Thread.interrupted();
                if (stopped.getAsBoolean()) {
                    return;
                }
            } catch (Throwable thrown) {
                fault = thrown;
            }
        }
    }
}
