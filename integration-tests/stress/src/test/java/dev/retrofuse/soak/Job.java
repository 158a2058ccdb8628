package dev.retrofuse.soak;

import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;

/**
 * What one call asks of the backend. The answer to a job is its key.
 *
 * @param reply null unless the call is made on a nearly full stack; an async body then gives this, and starts nothing
 */
record Job(String key, Callable<?> work, CompletableFuture<String> reply) {
    /** If the work gives this, the keyed method on auto returns a bad result, and the server stays silent. */
    static final String ODD = "odd";

    Job(String key, Callable<?> work) {
        this(key, work, null);
    }

    boolean isDeep() {
        return reply != null;
    }
}
