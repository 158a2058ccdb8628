package dev.retrofuse.agent.guard.call;

import static java.util.Objects.requireNonNull;

import dev.retrofuse.agent.guard.concurrent.Pending;
import dev.retrofuse.internal.Causes;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How a call's attempts have ended so far, as far as that decides what its caller gets. */
public final class History {
    // For a fault that cuts the call short. They are plain fields, which take no heap or stack to write.
    volatile boolean bodyStarted;
    boolean refused;
    boolean bodyRan;

    @Nullable
    Object bodyValue;

    @Nullable
    Throwable bodyThrew;

    private @Nullable Outcome lastRun;
    private @Nullable Outcome lastError;
    private List<Throwable> errors = Collections.emptyList();
    private volatile @Nullable Pending<Outcome> abandonedRun;

    History() {}

    /** How the latest run of the body ended. */
    public @Nullable Outcome lastRun() {
        return lastRun;
    }

    /** A run of the body that was left behind at its deadline, and may still be going. */
    public @Nullable Pending<Outcome> abandonedRun() {
        return abandonedRun;
    }

    public void noteAbandoned(Pending<Outcome> run) {
        abandonedRun = run;
    }

    /** Closes the body's last result, which something else is about to replace. */
    public void discardLastRun() {
        Outcome replaced = lastRun;
        lastRun = null;
        if (replaced != null) {
            replaced.discard();
        }
    }

    /** When nothing succeeded: the body's last result, else the last error of anything that ran, else the rejection. */
    public Outcome leastBad(Outcome rejection) {
        if (lastRun != null && lastRun.isValue()) {
            return lastRun;
        }
        if (lastError == null) {
            return rejection;
        }
        Causes.suppress(errors, requireNonNull(lastError.thrown()));
        return lastError;
    }

    /** Takes over how the attempt of a {@link Call#fork} ended. */
    public void adopt(History fork) {
        if (fork.lastRun != null) {
            discardLastRun();
            note(fork.lastRun, true);
        }
        abandonedRun = fork.abandonedRun != null ? fork.abandonedRun : abandonedRun;
    }

    void note(Outcome outcome, boolean ofBody) {
        if (ofBody) {
            lastRun = outcome;
        }
        Throwable thrown = outcome.thrown();
        if (thrown != null && outcome.callsForFallback()) {
            errors = errors.isEmpty() ? new ArrayList<>() : errors;
            if (errors.size() < Causes.MAX_SUPPRESSED) {
                errors.add(thrown);
            }
            lastError = outcome;
        }
    }
}
