package dev.retrofuse.agent.guard.async.mutiny;

import dev.retrofuse.agent.jvm.ClassFiles;
import io.smallrye.mutiny.subscription.ContextSupport;
import io.smallrye.mutiny.subscription.UniSubscriber;
import org.jspecify.annotations.Nullable;

/** Reads a subscriber's context, which Mutiny has had since 1.3. */
final class Contexts {
    private static final boolean SUPPORTED =
            ClassFiles.supertype(UniSubscriber.class, "io.smallrye.mutiny.subscription.ContextSupport") != null;

    private Contexts() {}

    static @Nullable Object of(Object subscriber) {
        return SUPPORTED && subscriber instanceof ContextSupport ? ((ContextSupport) subscriber).context() : null;
    }
}
