package dev.retrofuse.internal;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** A failed call, as text. Keeping the exception itself would keep its app's class loader alive. */
public final class Failure {
    private static final int MAX_LENGTH = 500;

    /** The rule whose call failed; null for a call made through the API. */
    public final @Nullable String rule;

    public final String description;
    final boolean slow;

    private Failure(@Nullable String rule, String description, boolean slow) {
        this.rule = rule;
        this.description = description;
        this.slow = slow;
    }

    public static Failure of(@Nullable String rule, String description) {
        String safe = Credentials.hideInMessage(description);
        return new Failure(rule, safe.length() > MAX_LENGTH ? safe.substring(0, MAX_LENGTH) + "..." : safe, false);
    }

    public static Failure of(@Nullable String rule, Throwable thrown) {
        return of(rule, Causes.describe(thrown));
    }

    static Failure slow(@Nullable String rule, Duration limit) {
        return new Failure(rule, "still running after " + Durations.format(limit), true);
    }
}
