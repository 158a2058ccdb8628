package dev.retrofuse.agent.weave;

import java.lang.management.ManagementFactory;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;

/**
 * Decides when to sweep. Besides the sweeps that are asked for, one follows any class loading at all, because on a full
 * stack or heap the JVM defines a class without calling the transformer, and tells nobody.
 *
 * <p>It watches the JVM's count of classes. Listing them that often would keep an undeployed app's classes alive through
 * every concurrent collection.
 */
final class SweepSchedule {
    /** Loading comes in bursts, and one sweep after each is enough. */
    static final int QUIET_TICKS = 3;

    /** For a JVM that never stops loading classes. */
    static final int MOST_TICKS = 60;

    private static final long TICK_MILLIS = 500;

    private final BooleanSupplier sweep;
    private volatile boolean requested;
    private boolean requestIsDue;
    private long lastCount;
    private int ticksQuiet;

    /** Zero when no class has loaded since the last whole sweep. */
    private int ticksUnswept;

    /** @param sweep returns false if it was cut short */
    SweepSchedule(BooleanSupplier sweep) {
        this.sweep = sweep;
    }

    /** Needs no heap, and next to no stack. */
    void request() {
        requested = true;
    }

    /** Runs until its thread is interrupted. */
    void run() {
        try {
            Thread.sleep(TICK_MILLIS);
            LongSupplier loadedClasses = loadedClassCount();
            while (true) {
                tick(loadedClasses.getAsLong());
                Thread.sleep(TICK_MILLIS);
            }
        } catch (InterruptedException detached) {
            Thread.currentThread().interrupt();
        }
    }

    void tick(long loadedClasses) {
        boolean loading = loadedClasses != lastCount;
        lastCount = loadedClasses;
        ticksQuiet = loading ? 0 : ticksQuiet + 1;
        if (loading || ticksUnswept > 0) {
            ticksUnswept++;
        }
        if (requestIsDue || ticksUnswept >= MOST_TICKS || (ticksUnswept > 0 && ticksQuiet >= QUIET_TICKS)) {
            requestIsDue = false;
            // If this sweep fails, the next comes as if a class had just loaded.
            ticksQuiet = 0;
            ticksUnswept = 1;
            if (sweep.getAsBoolean()) {
                ticksUnswept = 0;
            }
        } else if (requested) {
            // It waits a tick, because the class that it is about is still being defined.
            requested = false;
            requestIsDue = true;
        }
    }

    private static LongSupplier loadedClassCount() {
        try {
            return ManagementFactory.getClassLoadingMXBean()::getTotalLoadedClassCount;
        } catch (LinkageError | RuntimeException noManagementModule) {
            // A count that always changes gives a sweep every MOST_TICKS.
            return System::nanoTime;
        }
    }
}
