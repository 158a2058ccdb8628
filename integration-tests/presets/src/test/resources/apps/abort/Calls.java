import dev.retrofuse.CallTimeoutException;
import java.util.concurrent.Callable;

/** The protected methods, and what the scenarios expect of them. */
class Calls {
    static Object brief(Callable<?> body) throws Exception {
        return body.call();
    }

    /** For calls that must work, and so must not race a deadline. */
    static Object patient(Callable<?> body) throws Exception {
        return body.call();
    }

    static Object retried(Callable<?> body, Callable<?> fallback) throws Exception {
        return body.call();
    }

    static Object spare(Callable<?> body, Callable<?> fallback) throws Exception {
        return fallback.call();
    }

    static Object observed(Callable<?> body) throws Exception {
        return body.call();
    }

    static Object interrupted(Callable<?> body) throws Exception {
        return body.call();
    }

    /** Returns the exception's cause, which is what the body threw. */
    static Throwable timesOut(Callable<?> body) throws Exception {
        Thread caller = Thread.currentThread();
        long start = System.nanoTime();
        try {
            throw new AssertionError("returned " + brief(() -> {
                expect(caller, Thread.currentThread());
                return body.call();
            }));
        } catch (CallTimeoutException timeout) {
            long millis = (System.nanoTime() - start) / 1_000_000;
            if (millis < 500 || millis > Peer.LINGER_SECONDS * 1000 / 2) {
                throw new AssertionError("ended after " + millis + " ms");
            }
            expect(false, Thread.interrupted());
            return timeout.getCause();
        }
    }

    /** Waits for the deadline, and swallows its interrupt. */
    static void outliveTheDeadline() {
        try {
            Thread.sleep(Long.MAX_VALUE);
        } catch (InterruptedException swallowed) {
            // As many a library does.
        }
    }

    static void expect(Object expected, Object actual) {
        if (!expected.equals(actual)) {
            throw new AssertionError("expected " + expected + ", found " + actual);
        }
    }
}
