package dev.retrofuse.internal;

import dev.retrofuse.CircuitState;
import dev.retrofuse.internal.Transition.Trigger;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import org.jspecify.annotations.Nullable;

/** Admits every call, and is itself their permit: a healthy call allocates nothing and writes only its total. */
final class Closed extends State {
    private static final AtomicIntegerFieldUpdater<Closed> STREAK =
            AtomicIntegerFieldUpdater.newUpdater(Closed.class, "streak");

    private volatile int streak;
    private volatile @Nullable Window window;

    Closed(StateMachine machine) {
        super(machine);
        window = Window.of(machine.settings(), machine.clock);
    }

    @Override
    CircuitState kind() {
        return CircuitState.CLOSED;
    }

    @Override
    int consecutiveFailures() {
        return streak;
    }

    @Override
    Permit tryAcquire() {
        return this;
    }

    @Override
    public void succeeded() {
        if (streak != 0) {
            streak = 0;
        }
        Window recent = window;
        boolean changesWindow = recent != null && !recent.isFullOfSuccesses();
        // After those reads, which would otherwise have to wait for the atomic add.
        super.succeeded();
        if (recent != null && changesWindow) {
            // A success can open the breaker too, by bringing the window up to minimum-calls.
            openIf(recent.record(false, machine.settings()), Trigger.RATE);
        }
    }

    @Override
    public void failed(Failure failure) {
        super.failed(failure);
        Settings settings = machine.settings();
        int failures = STREAK.incrementAndGet(this);
        Window recent = window;
        if (settings.threshold > 0 && failures >= settings.threshold) {
            String detail = failures == 1 ? "1 failure" : failures + " failures in a row";
            openIf(detail, failure.slow ? Trigger.SLOW_CALL : Trigger.THRESHOLD);
        } else if (recent != null) {
            openIf(recent.record(true, settings), failure.slow ? Trigger.SLOW_CALL : Trigger.RATE);
        }
    }

    @Override
    void settingsChanged(Settings previous) {
        if (!previous.hasSameWindowAs(machine.settings())) {
            window = Window.of(machine.settings(), machine.clock);
        }
    }

    private void openIf(@Nullable String reason, Trigger trigger) {
        if (reason != null && machine.isIn(this)) {
            machine.move(this, new Open(machine, streak, 0), trigger, reason);
        }
    }
}
