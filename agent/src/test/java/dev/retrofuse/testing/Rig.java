package dev.retrofuse.testing;

import dev.retrofuse.CallRejectedException;
import dev.retrofuse.CallTimeoutException;
import dev.retrofuse.CircuitOpenException;
import dev.retrofuse.agent.guard.breaker.BreakerConfig;
import dev.retrofuse.agent.guard.breaker.Gate;
import dev.retrofuse.agent.guard.call.Invoker;
import dev.retrofuse.agent.guard.call.OwnExceptions;
import dev.retrofuse.agent.guard.call.ProtectedMethod;
import dev.retrofuse.agent.guard.concurrent.Scheduler;
import dev.retrofuse.agent.status.AgentRegistry;
import dev.retrofuse.agent.status.CallListeners;
import dev.retrofuse.agent.status.WovenMethod;
import dev.retrofuse.internal.Clock;
import dev.retrofuse.internal.Settings;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.Map;
import java.util.TreeSet;
import java.util.concurrent.Executor;
import java.util.function.Consumer;

/**
 * The agent's guards without the agent: no weaving and no threads. Time moves only when a test says so, and alarms and
 * workers run on the test's thread.
 */
public final class Rig implements Clock, OwnExceptions {
    private record Scheduled(long due, long order, Runnable task) {}

    // Near the end of the range, so that tests also cross the point where nanoTime wraps.
    private static final long ORIGIN = Long.MAX_VALUE - 500_000_000L;

    public final Scheduler scheduler;
    public final CallListeners listeners = new CallListeners();
    public final AgentRegistry registry =
            new AgentRegistry("test", Path.of("retrofuse.yaml"), () -> {}, name -> Thread::new);

    private final TreeSet<Scheduled> alarms =
            new TreeSet<>(Comparator.comparingLong(Scheduled::due).thenComparingLong(Scheduled::order));
    /** As when the JVM cannot start the timer's thread. */
    public boolean outOfThreads;

    /** By the code under test. */
    public long clockReadings;

    private long elapsed;
    private long scheduled;

    public Rig() {
        this(Runnable::run);
    }

    /** @param bodies runs bodies in {@code abandon} mode */
    public Rig(Executor bodies) {
        this(Runnable::run, bodies, Runnable::run);
    }

    /** @param timer runs each of the scheduler's alarms when it is due */
    public Rig(Executor workers, Executor bodies, Executor timer) {
        Clock timed = new Clock() {
            @Override
            public long nanos() {
                clockReadings++;
                return Rig.this.nanos();
            }

            @Override
            public Alarm schedule(long delayNanos, Runnable task) {
                return Rig.this.schedule(delayNanos, () -> timer.execute(task));
            }
        };
        scheduler = new Scheduler(timed, workers, bodies);
    }

    public static BreakerConfig tuning(Consumer<Settings.Draft> choose) {
        Settings.Draft draft = new Settings.Draft();
        choose.accept(draft);
        return new BreakerConfig(new Settings(draft), Map.of());
    }

    public ProtectedMethod method(WovenMethod woven, Gate gate, Invoker body) {
        return new ProtectedMethod(woven, gate, body, this, scheduler, listeners);
    }

    public void advance(Duration time) {
        long end = elapsed + time.toNanos();
        while (!alarms.isEmpty() && alarms.first().due() <= end) {
            skipToNextAlarm();
        }
        elapsed = end;
    }

    /** The whole JVM stands still, so what falls due meanwhile runs late. */
    public void pause(Duration time) {
        elapsed += time.toNanos();
    }

    /** Returns the time that passed. */
    public Duration skipToNextAlarm() {
        Scheduled next = alarms.pollFirst();
        Duration passed = Duration.ofNanos(Math.max(0, next.due() - elapsed));
        elapsed += passed.toNanos();
        next.task().run();
        return passed;
    }

    public int pendingAlarms() {
        return alarms.size();
    }

    @Override
    public long nanos() {
        return ORIGIN + elapsed;
    }

    @Override
    public Alarm schedule(long delayNanos, Runnable task) {
        if (outOfThreads) {
            throw new OutOfMemoryError("unable to create native thread");
        }
        Scheduled alarm = new Scheduled(elapsed + Math.max(0, delayNanos), scheduled++, task);
        alarms.add(alarm);
        return () -> alarms.remove(alarm);
    }

    @Override
    public Throwable circuitOpen(String breaker, Duration retryAfter) {
        return new CircuitOpenException(breaker, retryAfter);
    }

    @Override
    public Throwable rejected(String message) {
        return new CallRejectedException(message);
    }

    @Override
    public Throwable timedOut(String message, Throwable cause) {
        return new CallTimeoutException(message).initCause(cause);
    }

    @Override
    public Throwable interrupted() {
        return new InterruptedException();
    }
}
