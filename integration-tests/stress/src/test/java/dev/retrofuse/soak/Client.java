package dev.retrofuse.soak;

import com.google.common.util.concurrent.FutureCallback;
import com.google.common.util.concurrent.Futures;
import com.google.common.util.concurrent.ListenableFuture;
import io.reactivex.rxjava3.core.Single;
import io.smallrye.mutiny.Uni;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Calls any route's method, and gives its outcome as a future. Cancelling that cancels whatever can be. */
final class Client {
    private Client() {}

    static CompletableFuture<String> call(Route route, Job job) {
        route.calls.increment();
        try {
            return follow(invoke(route, job));
        } catch (Throwable thrown) {
            return CompletableFuture.failedFuture(thrown);
        }
    }

    /** Only calls the method, so that a caller with a full stack can follow the result later. */
    static Object invoke(Route route, Job job) throws Exception {
        return switch (route) {
            case PLAIN -> Backend.plain(job);
            case KEYED -> Backend.keyed(job);
            case LIMITED -> Backend.limited(job);
            case RETRIED -> Backend.retried(job);
            case INTERRUPTED -> Backend.interrupted(job);
            case ABANDONED -> Backend.abandoned(job);
            case IDEMPOTENT -> Backend.idempotent(job);
            case ASYNC -> Backend.async(job);
            case AUTO -> Backend.auto(job);
            case QUICK -> Backend.quick(job);
            case ABORTED -> Backend.aborted(job);
            case HEDGED -> Backend.hedged(job);
            case MONO -> Backend.mono(job);
            case FLUX -> Backend.flux(job);
            case SINGLE -> Backend.single(job);
            case UNI -> Backend.uni(job);
            case GUAVA -> Backend.guava(job);
            case CALLBACK -> {
                Reply reply = new Reply();
                Backend.callback(job, reply);
                yield reply.future;
            }
        };
    }

    @SuppressWarnings("unchecked") // Every route answers with a string.
    static CompletableFuture<String> follow(Object returned) {
        if (returned instanceof CompletableFuture) {
            return (CompletableFuture<String>) returned;
        } else if (returned instanceof Mono) {
            return ((Mono<String>) returned).toFuture();
        } else if (returned instanceof Flux) {
            return ((Flux<String>) returned).single().toFuture();
        } else if (returned instanceof Single) {
            return ((Single<String>) returned).toCompletionStage().toCompletableFuture();
        } else if (returned instanceof Uni) {
            return ((Uni<String>) returned).subscribeAsCompletionStage();
        } else if (returned instanceof ListenableFuture) {
            return followGuava((ListenableFuture<String>) returned);
        }
        return CompletableFuture.completedFuture((String) returned);
    }

    private static CompletableFuture<String> followGuava(ListenableFuture<String> source) {
        Reply reply = new Reply();
        Futures.addCallback(
                source,
                new FutureCallback<String>() {
                    @Override
                    public void onSuccess(String value) {
                        reply.onReply(value);
                    }

                    @Override
                    public void onFailure(Throwable thrown) {
                        reply.onError(thrown);
                    }
                },
                Runnable::run);
        var unused = reply.future.whenComplete((value, thrown) -> source.cancel(true));
        return reply.future;
    }

    private static final class Reply implements Backend.Listener {
        final CompletableFuture<String> future = new CompletableFuture<>();
        private final AtomicInteger answers = new AtomicInteger();

        @Override
        public void onReply(String reply) {
            future.complete(reply);
            count();
        }

        @Override
        public void onError(Throwable error) {
            future.completeExceptionally(error);
            count();
        }

        private void count() {
            Soak.check(answers.incrementAndGet() == 1, "a callback was answered twice");
        }
    }
}
