package dev.retrofuse.agent.guard.timeout;

import dev.retrofuse.agent.guard.concurrent.Lease;
import dev.retrofuse.agent.jvm.Log;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** A body on another thread, which its caller's interrupt reaches as it would have without the agent. */
final class BodyOnWorker implements Lease, Runnable {
    private final AtomicInteger busy;
    private final Runnable body;

    /** Whether it is one of the busy. The worker gives that up, or the caller if no worker is going to run it. */
    private boolean counted;

    private boolean handedOver;
    private boolean interrupted;
    private @Nullable Thread thread;

    BodyOnWorker(AtomicInteger busy, Runnable body) {
        this.busy = busy;
        this.body = body;
    }

    /** False if the rule has too many bodies on workers, or the JVM has no thread to give. */
    boolean start(Executor workers, int most) {
        int running = busy.incrementAndGet();
        counted = true;
        try {
            if (running <= most) {
                workers.execute(this);
                handedOver = true;
            }
        } catch (RejectedExecutionException | OutOfMemoryError noThread) {
            Log.fault("starting a thread for a body", noThread);
        }
        return handedOver;
    }

    @Override
    public void run() {
        try {
            runOn(Thread.currentThread());
            body.run();
        } finally {
            synchronized (this) {
                thread = null;
            }
            uncount();
        }
    }

    synchronized void interrupt() {
        interrupted = true;
        runOn(thread);
    }

    @Override
    public void release() {
        if (!handedOver) {
            uncount();
        }
    }

    private synchronized void runOn(@Nullable Thread current) {
        thread = current;
        if (interrupted && current != null) {
            current.interrupt();
        }
    }

    private synchronized void uncount() {
        if (counted) {
            busy.decrementAndGet();
            counted = false;
        }
    }
}
