package dev.retrofuse.internal;

import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Reads exceptions and their cause chains. Retrofuse's own exceptions are known by name, since each class loader in
 * the JVM may have its own copy of them.
 */
public final class Causes {
    /** Deeper than any real chain; it ends the walk of one that loops. */
    private static final int MAX_DEPTH = 32;

    /** An app that throws one shared exception object must not see it grow for ever. */
    public static final int MAX_SUPPRESSED = 16;

    private Causes() {}

    /** The exception or the first of its causes that passes the test. */
    public static @Nullable Throwable find(Throwable thrown, Predicate<Throwable> test) {
        Throwable cause = thrown;
        for (int depth = 0; cause != null && depth < MAX_DEPTH; depth++, cause = causeOf(cause)) {
            if (test.test(cause)) {
                return cause;
            }
        }
        return null;
    }

    /** Whether the exception must reach the caller untouched, given the current thread's interrupt flag. */
    public static boolean endsTheCall(Throwable thrown) {
        return thrown instanceof Error || Thread.currentThread().isInterrupted() || isInterruption(thrown);
    }

    /** An interrupt or cancellation from outside. The one under a timeout of ours is our own doing, and is not. */
    public static boolean isInterruption(Throwable thrown) {
        Throwable found = find(
                thrown,
                cause -> cause instanceof InterruptedException
                        || cause instanceof CancellationException
                        || is(cause, "dev.retrofuse.CallTimeoutException"));
        return found instanceof InterruptedException || found instanceof CancellationException;
    }

    public static boolean isRejection(Throwable thrown) {
        return rejectionIn(thrown) != null;
    }

    public static @Nullable Throwable rejectionIn(Throwable thrown) {
        return find(
                thrown,
                cause -> is(cause, "dev.retrofuse.CircuitOpenException")
                        || is(cause, "dev.retrofuse.CallRejectedException")
                        || is(cause, "dev.retrofuse.ChainUnavailableException"));
    }

    /** Adds the earlier exceptions to the last one, each at most once. */
    public static void suppress(List<? extends Throwable> earlier, Throwable last) {
        for (Throwable error : earlier) {
            Throwable[] present = last.getSuppressed();
            if (find(error, cause -> isSame(cause, last)) == null
                    && present.length < MAX_SUPPRESSED
                    && Arrays.stream(present).noneMatch(suppressed -> isSame(suppressed, error))) {
                last.addSuppressed(error);
            }
        }
    }

    /** {@code toString}, which is the app's code and so may itself throw. */
    public static String describe(Throwable thrown) {
        try {
            return String.valueOf(thrown.toString());
        } catch (Throwable brokenMessage) {
            return thrown.getClass().getName();
        }
    }

    /** By identity, since {@code equals} is the app's code too. */
    @SuppressWarnings("ReferenceEquality")
    public static boolean isSame(@Nullable Throwable one, @Nullable Throwable other) {
        return one == other;
    }

    private static @Nullable Throwable causeOf(Throwable thrown) {
        try {
            return thrown.getCause();
        } catch (Throwable brokenOverride) {
            return null;
        }
    }

    private static boolean is(Throwable thrown, String className) {
        return thrown.getClass().getName().equals(className);
    }
}
