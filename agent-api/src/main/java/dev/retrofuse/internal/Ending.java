package dev.retrofuse.internal;

/** Which of its four methods ended a {@link Permit}. */
public enum Ending {
    SUCCEEDED,
    FAILED,
    IGNORED,
    RELEASED
}
