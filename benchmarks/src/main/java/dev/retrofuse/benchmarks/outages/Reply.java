package dev.retrofuse.benchmarks.outages;

/** When and how a call to the dependency ends. */
record Reply(double time, Kind kind) {
    static final Reply NEVER = new Reply(Double.POSITIVE_INFINITY, Kind.FAILURE);

    enum Kind {
        SUCCESS,
        FAILURE,
        CANCELLED
    }

    static Reply success(double time) {
        return new Reply(time, Kind.SUCCESS);
    }

    static Reply failure(double time) {
        return new Reply(time, Kind.FAILURE);
    }

    boolean succeedsBy(double deadline) {
        return kind == Kind.SUCCESS && time <= deadline;
    }
}
