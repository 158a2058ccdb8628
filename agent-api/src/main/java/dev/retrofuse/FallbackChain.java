package dev.retrofuse;

import static java.util.Objects.requireNonNull;

import dev.retrofuse.internal.Causes;
import dev.retrofuse.internal.Permit;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Several ways to answer one request, best first, each behind a breaker of its own.
 *
 * <pre>{@code
 * FallbackChain<Request, Page> chain = FallbackChain.<Request, Page>builder()
 *         .add(http::fetch, CircuitBreaker.defaultPrimary("http"))
 *         .add(plugin::extract, CircuitBreaker.defaultFallback("plugin"))
 *         .named("http-to-plugin")
 *         .build();
 * Page page = chain.execute(request);
 * }</pre>
 *
 * <p>An entry whose breaker is open is skipped without being called, so during an outage the chain goes straight to
 * what works, and it returns to the first choice once a probe succeeds.
 *
 * @param <I> the request
 * @param <O> the answer
 */
public final class FallbackChain<I extends @Nullable Object, O extends @Nullable Object> {
    private final String name;
    private final List<Entry<I, O>> entries;

    private FallbackChain(Builder<I, O> builder) {
        this.name = builder.name;
        this.entries = new ArrayList<>(builder.entries);
    }

    public static <I extends @Nullable Object, O extends @Nullable Object> Builder<I, O> builder() {
        return new Builder<>();
    }

    /**
     * Returns the first answer. If every entry that ran failed, throws the last one's exception itself, with the
     * earlier ones suppressed in it. An {@link Error} or an interrupt ends the chain at once.
     *
     * @param <E> lets you catch a handler's checked exception: {@code chain.<IOException>execute(request)}
     * @throws ChainUnavailableException if nothing ran, because the chain is empty or wholly open
     */
    @SuppressWarnings("unchecked") // The cast is erased, which is how a handler's exception passes unwrapped.
    public <E extends Exception> O execute(I request) throws E {
        List<Exception> errors = new ArrayList<>();
        for (Entry<I, O> entry : entries) {
            Permit permit = entry.breaker.admit();
            if (permit == null) {
                continue;
            }
            try {
                return CircuitBreaker.run(permit, () -> entry.handler.handle(request));
            } catch (Exception error) {
                if (Causes.endsTheCall(error)) {
                    throw (E) error;
                }
                errors.add(error);
            }
        }
        if (errors.isEmpty()) {
            throw new ChainUnavailableException(
                    "chain \"" + name + (isEmpty() ? "\" has no entries" : "\" has only open breakers"));
        }
        Exception last = errors.get(errors.size() - 1);
        Causes.suppress(errors, last);
        throw (E) last;
    }

    public String name() {
        return name;
    }

    /** The number of entries, the first choice included. */
    public int size() {
        return entries.size();
    }

    public boolean isEmpty() {
        return entries.isEmpty();
    }

    /** One way to answer. Throwing passes the request to the next entry. */
    @FunctionalInterface
    public interface Handler<I extends @Nullable Object, O extends @Nullable Object> {
        O handle(I request) throws Exception;
    }

    /** Collects the entries in the order in which they are tried. */
    public static final class Builder<I extends @Nullable Object, O extends @Nullable Object> {
        private final List<Entry<I, O>> entries = new ArrayList<>();
        private String name = "unnamed";

        private Builder() {}

        public Builder<I, O> add(Handler<? super I, ? extends O> handler, CircuitBreaker breaker) {
            entries.add(new Entry<>(requireNonNull(handler, "handler"), requireNonNull(breaker, "breaker")));
            return this;
        }

        /** Gives the chain a name for its error messages. */
        public Builder<I, O> named(String name) {
            this.name = requireNonNull(name, "name");
            return this;
        }

        public FallbackChain<I, O> build() {
            return new FallbackChain<>(this);
        }
    }

    private static final class Entry<I extends @Nullable Object, O extends @Nullable Object> {
        final Handler<? super I, ? extends O> handler;
        final CircuitBreaker breaker;

        Entry(Handler<? super I, ? extends O> handler, CircuitBreaker breaker) {
            this.handler = handler;
            this.breaker = breaker;
        }
    }
}
