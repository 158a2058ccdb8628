package dev.retrofuse.agent.jvm;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.concurrent.locks.LockSupport;

/** A background loop that is started again whenever it throws, so that it outlasts a spell of full heap in the app. */
public final class LastingLoop implements Runnable {
    private static final long PAUSE_NANOS = SECONDS.toNanos(1);

    private final String step;
    private final Runnable loop;

    public LastingLoop(String step, Runnable loop) {
        this.step = step;
        this.loop = loop;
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
                loop.run();
                return;
            } catch (Throwable thrown) {
                fault = thrown;
            }
        }
    }
}
