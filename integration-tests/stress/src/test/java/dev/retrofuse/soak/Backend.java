package dev.retrofuse.soak;

import com.google.common.util.concurrent.ListenableFuture;
import com.google.common.util.concurrent.SettableFuture;
import io.reactivex.rxjava3.core.Single;
import io.smallrye.mutiny.Uni;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** The protected code. It does what each job says, and notices if it is run more widely than its rule allows. */
final class Backend {
    static final String FALLBACK = "fallback";

    interface Listener {
        void onReply(String reply);

        void onError(Throwable error);
    }

    private static final Set<String> IDEMPOTENT_RUNS = ConcurrentHashMap.newKeySet();
    private static final ExecutorService REMOTE = Executors.newCachedThreadPool(task -> {
        Thread thread = new Thread(task, "remote");
        thread.setDaemon(true);
        return thread;
    });

    private Backend() {}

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
        if (job.isDeep()) {
            return run(Route.IDEMPOTENT, job);
        }
        Soak.check(IDEMPOTENT_RUNS.add(job.key()), "two runs at once for one idempotency key");
        try {
            return run(Route.IDEMPOTENT, job);
        } finally {
            IDEMPOTENT_RUNS.remove(job.key());
        }
    }

    static String auto(Job job) throws Exception {
        return run(Route.AUTO, job);
    }

    static String quick(Job job) throws Exception {
        return run(Route.QUICK, job);
    }

    static String aborted(Job job) throws Exception {
        return run(Route.ABORTED, job);
    }

    static CompletableFuture<String> async(Job job) {
        return start(Route.ASYNC, job);
    }

    static CompletableFuture<String> hedged(Job job) {
        return start(Route.HEDGED, job);
    }

    static Mono<String> mono(Job job) {
        return Mono.create(sink -> start(Route.MONO, job, sink::success, sink::error));
    }

    static Flux<String> flux(Job job) {
        return Flux.create(
                sink -> start(Route.FLUX, job, item -> sink.next(item).complete(), sink::error));
    }

    static Single<String> single(Job job) {
        return Single.create(emitter -> start(Route.SINGLE, job, emitter::onSuccess, emitter::tryOnError));
    }

    static Uni<String> uni(Job job) {
        return Uni.createFrom().emitter(emitter -> start(Route.UNI, job, emitter::complete, emitter::fail));
    }

    static ListenableFuture<String> guava(Job job) {
        SettableFuture<String> result = SettableFuture.create();
        start(Route.GUAVA, job, result::set, result::setException);
        return result;
    }

    static void callback(Job job, Listener listener) {
        start(Route.CALLBACK, job, listener::onReply, listener::onError);
    }

    static String backup(Job job) {
        return FALLBACK;
    }

    private static void start(Route route, Job job, Consumer<String> onReply, Consumer<Throwable> onError) {
        var unused = start(route, job).whenComplete((reply, thrown) -> {
            if (thrown == null) {
                onReply.accept(reply);
            } else {
                onError.accept(thrown);
            }
        });
    }

    private static CompletableFuture<String> start(Route route, Job job) {
        if (job.isDeep()) {
            return job.reply();
        }
        route.runs.increment();
        route.running.incrementAndGet();
        CompletableFuture<String> result = new CompletableFuture<>();
        REMOTE.execute(() -> {
            try {
                job.work().call();
                result.complete(job.key());
            } catch (Throwable thrown) {
                result.completeExceptionally(thrown);
            } finally {
                route.running.decrementAndGet();
            }
        });
        return result;
    }

    private static String run(Route route, Job job) throws Exception {
        if (job.isDeep()) {
            job.work().call();
            return job.key();
        }
        route.runs.increment();
        int running = route.running.incrementAndGet();
        try {
            Soak.check(!route.hasSlots() || running <= Route.MOST_CONCURRENT, route + " is over max-concurrent");
            boolean odd = Job.ODD.equals(job.work().call());
            if (route == Route.ABORTED) {
                Loopback.exchange(odd);
            }
            return odd && route == Route.AUTO ? Job.ODD : job.key();
        } finally {
            route.running.decrementAndGet();
        }
    }
}
