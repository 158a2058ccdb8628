package dev.retrofuse.agent.guard.reactor;

import static java.util.Objects.requireNonNull;

import dev.retrofuse.agent.guard.Attempt;
import dev.retrofuse.agent.guard.Call;
import dev.retrofuse.agent.guard.Mark;
import dev.retrofuse.agent.guard.Outcome;
import dev.retrofuse.agent.guard.Pending;
import dev.retrofuse.agent.guard.Promise;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import org.reactivestreams.Subscription;
import reactor.core.publisher.BaseSubscriber;
import reactor.core.publisher.Flux;
import reactor.core.publisher.FluxSink;
import reactor.core.publisher.Operators;
import reactor.util.context.Context;
import reactor.util.context.ContextView;

/** A {@code Flux} is judged by how it ends. Its items pass straight through, at the pace that the subscriber sets. */
public final class FluxStyle extends ReactorStyle {
    @Override
    Publisher<?> guarded(Call assembly, @Nullable Object assembled) {
        return Flux.deferContextual(context -> {
            Call call = subscription(assembly, context);
            return call.isNested()
                    ? Flux.<Object>from(unguarded(call, assembled))
                    : Flux.<Object>create(sink -> run(call, new Downstream(sink, context)));
        });
    }

    private static void run(Call call, Downstream downstream) {
        FluxSink<Object> sink = downstream.sink;
        call.attachment = downstream;
        sink.onCancel(call.cancellation()::cancel);
        sink.onRequest(downstream::request);
        call.run().whenDone(outcome -> {
            if (call.cancellation().isCancelled()) {
                return;
            }
            Throwable error = errorOf(call, outcome);
            Object plain = outcome.value();
            if (error != null) {
                sink.error(error);
                return;
            }
            if (plain instanceof Iterable) {
                ((Iterable<?>) plain).forEach(sink::next);
            } else if (plain != null) {
                sink.next(plain);
            }
            sink.complete();
        });
    }

    @Override
    public Pending follow(Object returned, Attempt attempt) {
        if (!(returned instanceof Publisher)) {
            return attempt.returned(returned);
        }
        Source source = new Source(attempt, (Downstream) requireNonNull(attempt.call.attachment));
        attempt.cancellation().onCancel(source::stop);
        attempt.inside(() -> ((Publisher<?>) returned).subscribe(source));
        return source.ending;
    }

    /** The subscriber's demand. Sources take over from each other only before any item, so each is owed all of it. */
    private static final class Downstream extends Subscriber {
        final FluxSink<Object> sink;
        private long requested;
        private @Nullable Source source;

        Downstream(FluxSink<Object> sink, ContextView context) {
            super(context);
            this.sink = sink;
        }

        void request(long more) {
            Source current;
            synchronized (this) {
                requested = Operators.addCap(requested, more);
                current = source;
            }
            if (current != null && more > 0) {
                current.request(more);
            }
        }

        void switchTo(Source next) {
            long owed;
            synchronized (this) {
                source = next;
                owed = requested;
            }
            if (owed > 0) {
                next.request(owed);
            }
        }
    }

    private static final class Source extends BaseSubscriber<Object> {
        final Promise ending = new Promise();
        private final Attempt attempt;
        private final Downstream downstream;
        private volatile boolean emitted;

        Source(Attempt attempt, Downstream downstream) {
            this.attempt = attempt;
            this.downstream = downstream;
        }

        void stop() {
            ending.complete(emitted ? attempt.streamEnded() : Outcome.GAVE_UP);
            cancel();
        }

        @Override
        public Context currentContext() {
            return downstream.context.put(Mark.class, attempt);
        }

        @Override
        protected void hookOnSubscribe(Subscription subscription) {
            if (!attempt.cancellation().isCancelled()) {
                downstream.switchTo(this);
            }
        }

        @Override
        protected void hookOnNext(Object item) {
            if (emitted || attempt.firstItem()) {
                emitted = true;
                attempt.outside(() -> downstream.sink.next(item));
            } else {
                Operators.onDiscard(item, downstream.context);
                stop();
            }
        }

        @Override
        protected void hookOnComplete() {
            ending.complete(attempt.streamEnded());
        }

        @Override
        protected void hookOnError(Throwable error) {
            ending.complete(attempt.threw(error));
        }
    }
}
