package dev.retrofuse.agent.guard.call;

import org.jspecify.annotations.Nullable;

/** Something other than a plain run that happened to a call. */
public final class CallEvent {
    public final String rule;
    public final @Nullable String key;

    /** Such as {@code rejected}, {@code retried}, {@code timed out} or {@code fell back}. Each policy has its own. */
    public final String kind;

    /** Such as the limit that refused the call, or the fallback that answered it. */
    public final String detail;

    CallEvent(String rule, @Nullable String key, String kind, String detail) {
        this.rule = rule;
        this.key = key;
        this.kind = kind;
        this.detail = detail;
    }

    @Override
    public String toString() {
        return "rule " + rule + (key == null ? "" : ", key " + key) + ": " + kind + " (" + detail + ")";
    }
}
