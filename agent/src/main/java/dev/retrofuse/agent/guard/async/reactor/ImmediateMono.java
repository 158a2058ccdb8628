package dev.retrofuse.agent.guard.async.reactor;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import reactor.core.CoreSubscriber;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/**
 * Stands for a source such as {@code Mono.just}, which Reactor lets the app block on even where blocking is forbidden,
 * since it answers at once.
 */
final class ImmediateMono extends Mono<Object> {
    private final Mono<Object> guarded;

    ImmediateMono(Mono<Object> guarded) {
        this.guarded = guarded;
    }

    @Override
    public void subscribe(CoreSubscriber<? super Object> subscriber) {
        guarded.subscribe(subscriber);
    }

    @Override
    public @Nullable Object block() {
        return blockable().block();
    }

    @Override
    public @Nullable Object block(Duration timeout) {
        return blockable().block(timeout);
    }

    /** Where blocking is forbidden, it subscribes first. Only a retry's delay or a queue leaves anything to wait for. */
    private Mono<Object> blockable() {
        if (!Schedulers.isInNonBlockingThread()) {
            return guarded;
        }
        CompletableFuture<Object> result = guarded.toFuture();
        return result.handle(
                        (value, error) -> error == null ? Mono.<Object>justOrEmpty(value) : Mono.<Object>error(error))
                .getNow(Mono.fromFuture(result).doOnCancel(() -> result.cancel(true)));
    }
}
