package dev.retrofuse.agent.config;

import java.util.Locale;

/** Whether a rule acts on calls, only watches them, or leaves them alone. */
public enum Mode {
    ENFORCE,
    OBSERVE,
    OFF;

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
