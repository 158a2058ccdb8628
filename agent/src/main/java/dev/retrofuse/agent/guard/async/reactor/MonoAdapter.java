package dev.retrofuse.agent.guard.async.reactor;

import dev.retrofuse.agent.guard.call.Attempt;
import dev.retrofuse.agent.guard.call.Call;
import dev.retrofuse.agent.guard.call.CallScope;
import dev.retrofuse.agent.guard.call.Exemption;
import dev.retrofuse.agent.guard.call.Outcome;
import java.util.concurrent.Callable;
import org.reactivestreams.Publisher;
import reactor.core.publisher.BaseSubscriber;
import reactor.core.publisher.Mono;
import reactor.core.publisher.MonoSink;
import reactor.core.publisher.Operators;
import reactor.util.context.Context;

/** A {@code Mono} is judged by its value, its error, or its completing empty. */
public final class MonoAdapter extends ReactorAdapter {
    @Override
    Publisher<?> guarded(Subscriptions subscriptions) {
        Mono<Object> guarded = Mono.deferContextual(context -> {
            Call call = subscriptions.newCall(context);
            SUBSCRIBER.set(call, new Subscriber(context));
            return call.isNested()
                    ? Mono.<Object>from(subscriptions.unguarded(call))
                    : Mono.<Object>create(sink -> {
                        sink.onCancel(call::cancel);
                        call.start(subscriptions.pipeline, outcome -> deliver(call, outcome, sink));
                    });
        });
        return subscriptions.assembled() instanceof Callable ? new ImmediateMono(guarded) : guarded;
    }

    private static void deliver(Call call, Outcome outcome, MonoSink<Object> sink) {
        if (call.isCancelled()) {
            outcome.discard();
            return;
        }
        Throwable error = errorOf(call, outcome);
        Exemption.asApp(error != null ? () -> sink.error(error) : () -> sink.success(outcome.value()));
    }

    @Override
    public boolean follow(Object returned, Attempt attempt) {
        if (!(returned instanceof Mono)) {
            return false;
        }
        Source source = new Source(attempt);
        attempt.cancellation().onCancel(() -> {
            attempt.source().cancelled();
            Exemption.asApp(source::cancel);
        });
        attempt.source().inside(() -> ((Mono<?>) returned).subscribe(source));
        return true;
    }

    private static final class Source extends BaseSubscriber<Object> {
        private final Attempt attempt;
        private final Context context;

        Source(Attempt attempt) {
            this.attempt = attempt;
            this.context = SUBSCRIBER.require(attempt.call).context.put(CallScope.class, attempt.sharedScope());
        }

        @Override
        public Context currentContext() {
            return context;
        }

        @Override
        protected void hookOnNext(Object value) {
            attempt.source().gave(value, unused -> Operators.onDiscard(unused, context));
        }

        @Override
        protected void hookOnComplete() {
            if (attempt.source().outcome() == null) {
                attempt.source().gave(null, null);
            }
        }

        @Override
        protected void hookOnError(Throwable error) {
            attempt.source().failed(error);
        }
    }
}
