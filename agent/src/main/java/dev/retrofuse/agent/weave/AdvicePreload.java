package dev.retrofuse.agent.weave;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.retrofuse.agent.jvm.ClassFiles;
import dev.retrofuse.agent.jvm.Log;
import dev.retrofuse.internal.DaemonThreads;
import java.util.Collections;
import org.jspecify.annotations.Nullable;

/** Loads Byte Buddy on a thread of its own. That is half of the agent's start, and the app need not wait for it. */
public final class AdvicePreload implements Runnable {
    /** Another agent's transformer could make this thread wait for a lock that the one who waits for it holds. */
    private static final long MAX_WAIT_NANOS = SECONDS.toNanos(30);

    private static volatile @Nullable Thread thread;

    private AdvicePreload() {}

    /** The bridge's classes must be in place. */
    public static void start() {
        if (thread == null) {
            Thread started = new DaemonThreads("retrofuse-preload").newThread(new AdvicePreload());
            started.start();
            thread = started;
        }
    }

    /** Comes before any other use of the advice, since two threads that initialise Byte Buddy at once can deadlock. */
    static void await() {
        Thread running = thread;
        if (running == null || running.equals(Thread.currentThread())) {
            return;
        }
        boolean interrupted = false;
        long deadline = System.nanoTime() + MAX_WAIT_NANOS;
        for (long left = MAX_WAIT_NANOS; left > 0 && running.isAlive(); left = deadline - System.nanoTime()) {
            try {
                NANOSECONDS.timedJoin(running, left);
            } catch (InterruptedException byTheApp) {
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
        if (running.isAlive()) {
            throw new IllegalStateException("Byte Buddy is still loading");
        }
    }

    /** Weaves a sample, and throws the result away. */
    @Override
    public void run() {
        try {
            byte[] sample = requireNonNull(ClassFiles.read(Log.class.getClassLoader(), Log.class.getName()));
            AdviceWriter.weave(sample, Collections.singletonMap("oneLine(Ljava/lang/String;)Ljava/lang/String;", 0));
        } catch (Throwable fault) {
            Log.fault("loading Byte Buddy", fault);
        }
    }
}
