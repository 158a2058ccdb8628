package dev.retrofuse.agent.guard.reactor;

import static java.util.Objects.requireNonNull;

import dev.retrofuse.agent.guard.Attempt;
import dev.retrofuse.agent.guard.Call;
import dev.retrofuse.agent.guard.Mark;
import dev.retrofuse.agent.guard.Outcome;
import dev.retrofuse.agent.guard.Pending;
import dev.retrofuse.agent.guard.Promise;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import reactor.core.publisher.BaseSubscriber;
import reactor.core.publisher.Mono;
import reactor.core.publisher.MonoSink;
import reactor.core.publisher.Operators;
import reactor.util.context.Context;

/** A {@code Mono} is judged by its value, its error, or its completing empty. */
public final class MonoStyle extends ReactorStyle {
    @Override
    Publisher<?> guarded(Call assembly, @Nullable Object assembled) {
        Mono<Object> guarded = Mono.deferContextual(context -> {
            Call call = subscription(assembly, context);
            call.attachment = new Subscriber(context);
            return call.isNested()
                    ? Mono.<Object>from(unguarded(call, assembled))
                    : Mono.<Object>create(sink -> run(call, sink));
        });
        return assembled instanceof Callable ? new ImmediateMono(guarded) : guarded;
    }

    private static void run(Call call, MonoSink<Object> sink) {
        sink.onCancel(call.cancellation()::cancel);
        call.run().whenDone(outcome -> {
            if (call.cancellation().isCancelled()) {
                outcome.discard();
                return;
            }
            Throwable error = errorOf(call, outcome);
            if (error != null) {
                sink.error(error);
            } else {
                sink.success(outcome.value());
            }
        });
    }

    @Override
    public Pending follow(Object returned, Attempt attempt) {
        if (!(returned instanceof Mono)) {
            return attempt.returned(returned);
        }
        Source source = new Source(attempt);
        attempt.cancellation().onCancel(() -> {
            source.ending.complete(Outcome.GAVE_UP);
            source.cancel();
        });
        attempt.inside(() -> ((Mono<?>) returned).subscribe(source));
        return source.ending;
    }

    private static final class Source extends BaseSubscriber<Object> {
        final Promise ending = new Promise();
        private final Attempt attempt;
        private boolean hadValue;

        Source(Attempt attempt) {
            this.attempt = attempt;
        }

        @Override
        public Context currentContext() {
            return ((Subscriber) requireNonNull(attempt.call.attachment)).context.put(Mark.class, attempt);
        }

        @Override
        protected void hookOnNext(Object value) {
            hadValue = true;
            ending.completeOrDiscard(
                    attempt.returned(value).whenDiscarded(unused -> Operators.onDiscard(unused, currentContext())));
        }

        @Override
        protected void hookOnComplete() {
            if (!hadValue) {
                ending.complete(attempt.returned(null));
            }
        }

        @Override
        protected void hookOnError(Throwable error) {
            ending.complete(attempt.threw(error));
        }
    }
}
