package dev.retrofuse.agent.guard.concurrent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.retrofuse.agent.jvm.Log;
import dev.retrofuse.testing.Rig;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Phaser;
import org.junit.jupiter.api.Test;

/** The threads are real. The pool's checks run on the test's clock. */
class WorkerPoolTest {
    private static final Duration CHECK = Duration.ofMillis(10);

    private final Rig rig = new Rig();
    private volatile boolean outOfThreads;
    private final WorkerPool pool = new WorkerPool(this::newThread, rig);

    @Test
    void tasksThatAllWaitForTheLastOneStillEnd() {
        int tasks = 8 * Math.max(4, Runtime.getRuntime().availableProcessors());
        Phaser allStarted = new Phaser(tasks);
        for (int i = 0; i < tasks; i++) {
            pool.execute(allStarted::arriveAndAwaitAdvance);
        }
        assertThat(allStarted.getPhase()).isZero();

        await().pollInSameThread().pollInterval(CHECK).until(() -> {
            rig.advance(CHECK);
            return allStarted.getPhase() == 1;
        });

        rig.advance(CHECK);
        assertThat(rig.pendingAlarms()).isZero();
    }

    @Test
    void aTaskWaitsUntilAThreadCanStart() throws InterruptedException {
        Log.setLevel(Log.Level.OFF);
        CountDownLatch ran = new CountDownLatch(1);
        outOfThreads = true;
        pool.execute(ran::countDown);
        rig.advance(CHECK.multipliedBy(3));
        assertThat(ran.getCount()).isOne();

        outOfThreads = false;
        rig.advance(CHECK);

        ran.await();
    }

    private Thread newThread(Runnable work) {
        if (outOfThreads) {
            throw new OutOfMemoryError("unable to create native thread");
        }
        Thread thread = new Thread(work);
        thread.setDaemon(true);
        return thread;
    }
}
