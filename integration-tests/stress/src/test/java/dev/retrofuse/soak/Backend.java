package dev.retrofuse.soak;

import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** The protected code. It does what each job says, and notices if it is run more widely than its rule allows. */
final class Backend {
    static final String FALLBACK = "fallback";

    /** The answer to a job is its key. */
    record Job(String key, Callable<?> work) {}

    private static final Set<String> IDEMPOTENT_RUNS = ConcurrentHashMap.newKeySet();
    private static final ExecutorService REMOTE = Executors.newCachedThreadPool(task -> {
        Thread thread = new Thread(task, "remote");
        thread.setDaemon(true);
        return thread;
    });

    private Backend() {}

    /** Gives a blocking method's outcome as a future too. */
    static CompletableFuture<String> call(Route route, Job job) {
        route.calls.increment();
        try {
            return switch (route) {
                case PLAIN -> CompletableFuture.completedFuture(plain(job));
                case KEYED -> CompletableFuture.completedFuture(keyed(job));
                case LIMITED -> CompletableFuture.completedFuture(limited(job));
                case RETRIED -> CompletableFuture.completedFuture(retried(job));
                case INTERRUPTED -> CompletableFuture.completedFuture(interrupted(job));
                case ABANDONED -> CompletableFuture.completedFuture(abandoned(job));
                case IDEMPOTENT -> CompletableFuture.completedFuture(idempotent(job));
                case ASYNC -> async(job);
            };
        } catch (Throwable thrown) {
            return CompletableFuture.failedFuture(thrown);
        }
    }

    static String plain(Job job) throws Exception {
        return run(Route.PLAIN, job);
    }

    static String keyed(Job job) throws Exception {
        return run(Route.KEYED, job);
    }

    static String limited(Job job) throws Exception {
        return run(Route.LIMITED, job);
    }

    static String retried(Job job) throws Exception {
        return run(Route.RETRIED, job);
    }

    static String interrupted(Job job) throws Exception {
        return run(Route.INTERRUPTED, job);
    }

    static String abandoned(Job job) throws Exception {
        return run(Route.ABANDONED, job);
    }

    static String idempotent(Job job) throws Exception {
        Soak.check(IDEMPOTENT_RUNS.add(job.key()), "two runs at once for one idempotency key");
        try {
            return run(Route.IDEMPOTENT, job);
        } finally {
            IDEMPOTENT_RUNS.remove(job.key());
        }
    }

    static CompletableFuture<String> async(Job job) {
        Route.ASYNC.runs.increment();
        CompletableFuture<String> result = new CompletableFuture<>();
        REMOTE.execute(() -> {
            try {
                job.work().call();
                result.complete(job.key());
            } catch (Throwable thrown) {
                result.completeExceptionally(thrown);
            }
        });
        return result;
    }

    static String backup(Job job) {
        return FALLBACK;
    }

    private static String run(Route route, Job job) throws Exception {
        route.runs.increment();
        int running = route.running.incrementAndGet();
        try {
            Soak.check(!route.hasSlots() || running <= Route.MOST_CONCURRENT, route + " is over max-concurrent");
            job.work().call();
            return job.key();
        } finally {
            route.running.decrementAndGet();
        }
    }
}
