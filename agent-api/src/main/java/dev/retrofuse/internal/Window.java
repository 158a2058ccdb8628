package dev.retrofuse.internal;

import org.jspecify.annotations.Nullable;

/** The recent outcomes over which a failure rate is taken. */
abstract class Window {
    long calls;
    long failures;

    /** Null if the settings have no failure rate. */
    static @Nullable Window of(Settings settings, Clock clock) {
        if (settings.failureRate == 0) {
            return null;
        }
        return settings.windowTime == null
                ? new CountWindow(settings.windowCalls)
                : new TimeWindow(settings.windowTime, clock);
    }

    /** Adds an outcome. Returns the reason to open, or null to stay closed. */
    final synchronized @Nullable String record(boolean failed, Settings settings) {
        add(failed);
        boolean tooMany = failures > 0 && failures * 100.0 >= settings.failureRate * calls;
        return tooMany && calls >= settings.minimumCalls ? failures + " of the last " + calls + " calls failed" : null;
    }

    /** When true, one more success would leave the window just as it is, so a healthy call can skip the lock. */
    abstract boolean isFullOfSuccesses();

    /** Adds the outcome, drops what has become too old, and keeps the two counts true. */
    abstract void add(boolean failed);
}
