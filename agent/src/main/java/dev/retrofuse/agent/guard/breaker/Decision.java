package dev.retrofuse.agent.guard.breaker;

/** What {@link Admission#acquire} decided. */
public enum Decision {
    ADMITTED,
    REFUSED,
    /** Wait for {@link Admission#turnNanos}, and then until {@link Admission#tryAgain} decides. */
    QUEUED,
    /** It holds nothing. Wait for {@link Admission#turnNanos}, and then ask again. */
    DELAYED,
    /** The caller stopped waiting, in a queue or a delay. */
    GAVE_UP
}
