package dev.retrofuse.agent.guard;

import dev.retrofuse.testing.Rig;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;

/**
 * Plays the app's threads, the workers and the timer in turn on one thread, and fails one chosen step of the kernel. So
 * every run is repeatable, and a call that would hang is noticed at once.
 */
public final class Simulation {
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    /** Most of a sweep's time would go on matching the same steps again. */
    private static final Map<Fault, Map<String, Boolean>> CAN_STRIKE = new EnumMap<>(Fault.class);

    private static Simulation current;

    final Rig rig;

    /** The steps so far at which this kind of fault could strike. */
    final List<String> steps = new ArrayList<>();

    /** How long a body waits for its thread in {@code abandon} mode, which here stands for the time that it runs. */
    Duration bodyDelay = Duration.ZERO;

    boolean hung;

    private final Fault fault;
    private final Map<String, Boolean> canStrike;
    private final int failingStep;
    private boolean armed;
    private Task running = new Task(Role.APP, 0);

    /** @param failingStep an index into {@link #steps}, or -1 for none */
    Simulation(Fault fault, int failingStep) {
        this.fault = fault;
        this.canStrike = CAN_STRIKE.computeIfAbsent(fault, unknown -> new HashMap<>());
        this.failingStep = failingStep;
        this.rig = new Rig(task -> later(Duration.ZERO, Role.WORKER, task), this::startBody, this::onTimer);
        current = this;
    }

    public static void step(String step, boolean allocates) {
        if (current != null && current.armed) {
            current.take(step, allocates);
        }
    }

    /** Takes the place of {@code future.get()}. */
    public static Object await(CompletableFuture<?> future) throws InterruptedException, ExecutionException {
        Rig rig = current.rig;
        long start = current.running.start;
        while (!future.isDone() && !Thread.currentThread().isInterrupted()) {
            if (rig.pendingAlarms() == 0 || rig.nanos() - start > PATIENCE.toNanos()) {
                current.hung = true;
                throw new InterruptedException();
            }
            rig.skipToNextAlarm();
        }
        return future.get();
    }

    void arm(boolean on) {
        armed = on;
    }

    /** Null if no step has failed. */
    String failedStep() {
        return failingStep >= 0 && failingStep < steps.size() ? steps.get(failingStep) : null;
    }

    boolean isOnWorker() {
        return running.role == Role.WORKER;
    }

    void asApp(Runnable work) {
        run(Role.APP, work);
    }

    void laterAsApp(Duration delay, Runnable work) {
        later(delay, Role.APP, work);
    }

    private void take(String step, boolean allocates) {
        if ((running.role == Role.APP || fault.strikesAgentsThreads())
                && canStrike.computeIfAbsent(step, unknown -> fault.canStrike(step, allocates))) {
            steps.add(step);
            if (running.exhausted || steps.size() - 1 == failingStep) {
                running.exhausted = fault.lasts;
                fault.raise();
            }
        }
    }

    private void startBody(Runnable body) {
        later(bodyDelay, Role.WORKER, body);
    }

    private void later(Duration delay, Role role, Runnable work) {
        rig.schedule(delay.toNanos(), () -> run(role, work));
    }

    /** As the real timer does, it runs a task again that ran out of heap. */
    private void onTimer(Runnable alarm) {
        if (run(Role.TIMER, alarm) instanceof OutOfMemoryError) {
            onTimer(alarm);
        }
    }

    /** Returns the injected fault if that ended the task, as it would have ended a thread. */
    private Throwable run(Role role, Runnable work) {
        Task outer = running;
        running = new Task(role, rig.nanos());
        try {
            work.run();
            return null;
        } catch (RuntimeException | VirtualMachineError thrown) {
            return thrown;
        } finally {
            running = outer;
        }
    }

    private enum Role {
        APP,
        WORKER,
        TIMER
    }

    private static final class Task {
        final Role role;
        final long start;
        boolean exhausted;

        Task(Role role, long start) {
            this.start = start;
            this.role = role;
        }
    }
}
