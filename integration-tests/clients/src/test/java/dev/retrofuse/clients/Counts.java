package dev.retrofuse.clients;

/** A breaker's totals, or how far they have grown. */
record Counts(long successful, long failed, long ignored, long rejected) {
    static final Counts NONE = new Counts(0, 0, 0, 0);

    static Counts successful(long calls) {
        return new Counts(calls, 0, 0, 0);
    }

    static Counts failed(long calls) {
        return new Counts(0, calls, 0, 0);
    }

    static Counts ignored(long calls) {
        return new Counts(0, 0, calls, 0);
    }

    static Counts rejected(long calls) {
        return new Counts(0, 0, 0, calls);
    }

    Counts plus(Counts more) {
        return new Counts(
                successful + more.successful, failed + more.failed, ignored + more.ignored, rejected + more.rejected);
    }

    Counts minus(Counts earlier) {
        return plus(new Counts(-earlier.successful, -earlier.failed, -earlier.ignored, -earlier.rejected));
    }
}
