package dev.retrofuse.agent.jvm;

import dev.retrofuse.internal.Causes;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import java.util.function.BiPredicate;

/**
 * Logs each fault once, in bounded memory.
 *
 * <p>Two faults are the same if they have the same step and exception class. They are of one kind if only the step's first
 * word and the exception class agree, as when "weaving A" and "weaving B" both throw a {@code VerifyError}. Each kind has a
 * limit of its own, so a flood of one cannot hide another.
 */
final class FaultLog {
    static final int MAX_FAULTS_OF_A_KIND = 100;
    static final int MAX_KINDS = 200;

    private static final AtomicIntegerFieldUpdater<Fault> LOGGED =
            AtomicIntegerFieldUpdater.newUpdater(Fault.class, "logged");

    private final Map<String, Map<String, Fault>> byKindAndStep = new ConcurrentHashMap<>();
    private final BiPredicate<String, Throwable> log;

    /** @param log returns whether it took the message */
    FaultLog(BiPredicate<String, Throwable> log) {
        this.log = log;
    }

    /** If this throws, or the log has no room, the fault is logged the next time that it happens. */
    void report(String step, Throwable thrown) {
        Map<String, Fault> ofKind = faultsOfKind(step, thrown);
        if (ofKind.size() < MAX_FAULTS_OF_A_KIND && !ofKind.containsKey(step)) {
            ofKind.putIfAbsent(step, new Fault());
        }
        Fault fault = ofKind.get(step);
        if (fault != null && LOGGED.compareAndSet(fault, 0, 1)) {
            boolean taken = false;
            try {
                taken = log.test(
                        "fault while " + step + "; the app carries on, and this is logged once: "
                                + Causes.describe(thrown),
                        thrown);
            } finally {
                // A field write, because on a full stack a method call could fail as well.
                fault.logged = taken ? 1 : 0;
            }
        }
    }

    private Map<String, Fault> faultsOfKind(String step, Throwable thrown) {
        String kind =
                step.substring(0, step.indexOf(' ') + 1) + thrown.getClass().getName();
        Map<String, Fault> known = byKindAndStep.get(kind);
        if (known != null) {
            return known;
        }
        if (byKindAndStep.size() >= MAX_KINDS) {
            // Logging an old fault a second time is better than hiding a new one.
            byKindAndStep.clear();
        }
        Map<String, Fault> fresh = new ConcurrentHashMap<>();
        known = byKindAndStep.putIfAbsent(kind, fresh);
        return known != null ? known : fresh;
    }

    private static final class Fault {
        /** 1 while a thread is logging it, and once that has succeeded. */
        @SuppressWarnings("UnusedVariable") // LOGGED reads it.
        volatile int logged;
    }
}
