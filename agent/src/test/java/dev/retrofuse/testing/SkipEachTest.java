package dev.retrofuse.testing;

import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.LifecycleMethodExecutionExceptionHandler;
import org.opentest4j.TestAbortedException;

/** For a class that asks {@link Needs} in {@code @BeforeAll}. Maven would report no tests for it, and no reason. */
public final class SkipEachTest implements LifecycleMethodExecutionExceptionHandler, BeforeEachCallback {
    private TestAbortedException reason;

    @Override
    public void handleBeforeAllMethodExecutionException(ExtensionContext context, Throwable thrown) throws Throwable {
        if (!(thrown instanceof TestAbortedException aborted)) {
            throw thrown;
        }
        reason = aborted;
    }

    @Override
    public void beforeEach(ExtensionContext context) {
        if (reason != null) {
            throw reason;
        }
    }
}
