package dev.retrofuse.benchmarks.outages;

/** A stretch of time, in seconds since the app started. */
record Interval(double start, double end) {
    static final Interval NEVER = new Interval(-1, -1);

    boolean contains(double time) {
        return time >= start && time < end;
    }

    double length() {
        return end - start;
    }
}
