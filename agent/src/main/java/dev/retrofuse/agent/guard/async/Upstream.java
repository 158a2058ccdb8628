package dev.retrofuse.agent.guard.async;

import static java.util.Objects.requireNonNull;

import dev.retrofuse.agent.guard.call.Attempt;
import dev.retrofuse.agent.guard.call.CallScope;
import dev.retrofuse.agent.guard.call.Exemption;
import dev.retrofuse.agent.guard.concurrent.Cancellation;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** The agent's own subscription to what the body or a fallback returned. An adapter passes it the source's signals. */
public abstract class Upstream {
    final Downstream downstream;
    private final Cancellation subscription = new Cancellation();

    private Upstream(Downstream downstream) {
        this.downstream = downstream;
    }

    /** For a source that takes no requests. */
    public final void onSubscribe(Runnable cancel) {
        subscription.onCancel(cancel);
    }

    public final void onSubscribe(Runnable cancel, LongConsumer request) {
        onSubscribe(cancel);
        if (subscription.isCancelled()) {
            return;
        }
        if (downstream.isStream) {
            downstream.switchTo(request);
        } else {
            request.accept(Long.MAX_VALUE);
        }
    }

    /** An item of a stream, or the one value, which some libraries allow to be null. */
    public abstract void onItem(@Nullable Object item);

    /** It may follow the one value, but need not. */
    public abstract void onComplete();

    public abstract void onError(Throwable error);

    /** The subscriber's, to pass on to the source. */
    public final @Nullable Object context() {
        return downstream.sink.context();
    }

    /** For calls that the source makes on other threads; null if it is no attempt's. */
    public @Nullable CallScope scope() {
        return null;
    }

    void stop() {
        Exemption.asApp(subscription::cancel);
    }

    /** Reports to an attempt. */
    private abstract static class Judged extends Upstream {
        final Attempt attempt;

        Judged(Downstream downstream, Attempt attempt) {
            super(downstream);
            this.attempt = attempt;
        }

        @Override
        public final void onError(Throwable error) {
            attempt.source().failed(error);
        }

        @Override
        public final CallScope scope() {
            return attempt.sharedScope();
        }
    }

    /** Judged by its value, its error, or its completing empty. */
    static final class OfValue extends Judged {
        OfValue(Downstream downstream, Attempt attempt) {
            super(downstream, attempt);
        }

        @Override
        public void onItem(@Nullable Object value) {
            attempt.source().gave(value, downstream.sink::discard);
        }

        @Override
        public void onComplete() {
            if (attempt.source().outcome() == null) {
                attempt.source().gave(null, null);
            }
        }

        @Override
        void stop() {
            attempt.source().cancelled();
            super.stop();
        }
    }

    static final class OfStream extends Judged {
        private volatile boolean emitted;

        OfStream(Downstream downstream, Attempt attempt) {
            super(downstream, attempt);
        }

        @Override
        public void onItem(@Nullable Object next) {
            Object item = requireNonNull(next);
            if (emitted || attempt.source().streamResponded()) {
                emitted = true;
                attempt.source().outside(() -> downstream.sink.next(item));
            } else {
                downstream.sink.discard(item);
                stop();
            }
        }

        @Override
        public void onComplete() {
            attempt.source().streamEnded();
        }

        @Override
        void stop() {
            if (emitted) {
                attempt.source().streamEnded();
            } else {
                attempt.source().cancelled();
            }
            super.stop();
        }
    }

    /** Passes the signals on as they come, and counts nothing. */
    static final class Relay extends Upstream {
        private volatile boolean gaveValue;

        Relay(Downstream downstream) {
            super(downstream);
        }

        @Override
        public void onItem(@Nullable Object item) {
            if (downstream.isStream) {
                downstream.sink.next(requireNonNull(item));
            } else {
                gaveValue = true;
                downstream.sink.complete(item);
            }
        }

        @Override
        public void onComplete() {
            if (!gaveValue) {
                downstream.sink.complete(null);
            }
        }

        @Override
        public void onError(Throwable error) {
            downstream.sink.fail(error);
        }
    }
}
