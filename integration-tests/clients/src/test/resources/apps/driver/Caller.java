package driver;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;

/** Calls one instance of the app, and describes each outcome as its kind, its exception's types and its text. */
final class Caller {
    private static final String NONE = "NONE\t\t";

    volatile String lastOutcome = NONE;
    volatile String lastRejection = NONE;

    private final Object app;
    private final AtomicInteger running = new AtomicInteger();
    private Thread traffic;

    Caller(Object app) {
        this.app = app;
    }

    String call(String name) throws ReflectiveOperationException {
        return call(app.getClass().getMethod(name));
    }

    void start(String name) throws Exception {
        Method method = app.getClass().getMethod(name);
        stop();
        lastOutcome = NONE;
        lastRejection = NONE;
        traffic = new Thread(() -> keepCalling(method));
        traffic.start();
    }

    /** Returns how many calls are still running. */
    int stop() throws InterruptedException {
        if (traffic != null) {
            traffic.interrupt();
            traffic.join();
        }
        return running.get();
    }

    /** Calls come more slowly as they pile up, so that a long hang does not take thousands of threads. */
    private void keepCalling(Method method) {
        try {
            while (true) {
                int calls = running.incrementAndGet();
                new Thread(() -> record(call(method))).start();
                Thread.sleep(50 + 2 * calls);
            }
        } catch (InterruptedException stopped) {
            // The calls that have started go on.
        }
    }

    private void record(String outcome) {
        lastOutcome = outcome;
        if (outcome.contains("dev.retrofuse.CircuitOpenException")) {
            lastRejection = outcome;
        }
        running.decrementAndGet();
    }

    private String call(Method method) {
        boolean async = Future.class.isAssignableFrom(method.getReturnType());
        try {
            Object result = method.invoke(app);
            return "RETURNED\t\t" + (async ? ((Future<?>) result).get() : result);
        } catch (InvocationTargetException e) {
            return describe(async ? "THREW_AT_ONCE" : "FAILED", e.getCause());
        } catch (ExecutionException e) {
            return describe("FAILED", e.getCause());
        } catch (Exception e) {
            return describe("FAILED", e);
        }
    }

    private static String describe(String kind, Throwable thrown) {
        StringBuilder text = new StringBuilder(kind).append('\t');
        for (Class<?> type = thrown.getClass(); type != Object.class; type = type.getSuperclass()) {
            text.append(type.getName()).append(' ');
        }
        text.append('\t').append(thrown);
        for (Throwable cause = thrown.getCause(); cause != null; cause = cause.getCause()) {
            text.append(" <- ").append(cause);
        }
        return text.toString();
    }
}
