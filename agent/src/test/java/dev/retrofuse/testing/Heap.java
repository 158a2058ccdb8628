package dev.retrofuse.testing;

import static org.awaitility.Awaitility.await;

import java.lang.ref.Reference;
import java.time.Duration;

/** Shows that nothing holds an object any more. */
public final class Heap {
    private Heap() {}

    public static void awaitCollection(Reference<?> reference) {
        await("the object's collection").pollDelay(Duration.ZERO).until(() -> {
            System.gc();
            return reference.refersTo(null);
        });
    }
}
