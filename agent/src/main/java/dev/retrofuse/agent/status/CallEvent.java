package dev.retrofuse.agent.status;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Something other than a plain run that happened to a call. */
public final class CallEvent {
    /** Each says what the event's detail is. */
    public enum Kind {
        /** The {@code Refusal}. */
        REJECTED,
        /** The number of the attempt that is about to start. */
        RETRIED,
        /** Likewise. */
        HEDGED,
        /** The rule's limit. */
        TIMED_OUT,
        /** The label of the entry that answered. */
        FELL_BACK;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT).replace('_', ' ');
        }
    }

    public final String rule;

    /** The name of the call's breaker, with its key if that has a breaker of its own. */
    public final String breaker;

    public final @Nullable String key;
    public final Kind kind;
    public final Object detail;

    public CallEvent(String rule, String breaker, @Nullable String key, Kind kind, Object detail) {
        this.rule = rule;
        this.breaker = breaker;
        this.key = key;
        this.kind = kind;
        this.detail = detail;
    }

    @Override
    public String toString() {
        String attempt = detail instanceof Integer ? "attempt " : "";
        return "rule " + rule + (key == null ? "" : ", key " + key) + ": " + kind + " (" + attempt + detail + ")";
    }
}
