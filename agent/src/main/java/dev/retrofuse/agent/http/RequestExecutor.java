package dev.retrofuse.agent.http;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;

/**
 * A thread for each request in progress. A client that stalls keeps its thread, so past a limit the oldest request is
 * interrupted, which closes its connection. The newest is thus always served, and nothing waits in a queue.
 */
final class RequestExecutor implements Executor {
    private static final int MAX_REQUESTS = 32;

    /** Leaves room for threads that have been interrupted and have yet to end. Beyond it a connection is closed. */
    private static final int MAX_THREADS = 4 * MAX_REQUESTS;

    private final ExecutorService pool;
    private final Deque<Thread> busy = new ArrayDeque<>();

    RequestExecutor(ThreadFactory threads) {
        pool = new ThreadPoolExecutor(0, MAX_THREADS, 30, SECONDS, new SynchronousQueue<>(), threads);
    }

    @Override
    public void execute(Runnable request) {
        pool.execute(() -> {
            begin();
            try {
                request.run();
            } finally {
                end();
            }
        });
    }

    void stop() {
        pool.shutdownNow();
    }

    private synchronized void begin() {
        if (busy.size() == MAX_REQUESTS) {
            busy.removeFirst().interrupt();
        }
        busy.addLast(Thread.currentThread());
    }

    private synchronized void end() {
        busy.remove(Thread.currentThread());
    }
}
