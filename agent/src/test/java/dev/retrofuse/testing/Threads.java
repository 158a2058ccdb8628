package dev.retrofuse.testing;

import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CyclicBarrier;
import java.util.stream.Stream;

/** Runs a test's calls on other threads. */
public final class Threads {
    private Threads() {}

    public static <T> CompletableFuture<T> start(Callable<T> task) {
        CompletableFuture<T> result = new CompletableFuture<>();
        Thread thread = new Thread(() -> {
            try {
                result.complete(task.call());
            } catch (Throwable thrown) {
                result.completeExceptionally(thrown);
            }
        });
        thread.setDaemon(true);
        thread.start();
        return result;
    }

    /** Starts the task on this many threads, which all wait for each other first. */
    public static <T> List<CompletableFuture<T>> together(int threads, Callable<T> task) {
        CyclicBarrier ready = new CyclicBarrier(threads);
        return Stream.generate(() -> start(() -> {
                    ready.await();
                    return task.call();
                }))
                .limit(threads)
                .toList();
    }

    public static <T> List<T> joinAll(List<CompletableFuture<T>> running) {
        return running.stream().map(CompletableFuture::join).toList();
    }
}
