package dev.retrofuse.benchmarks.outages;

import java.util.function.DoubleUnaryOperator;

/** What the app calls. */
interface Dependency {
    /** @param deadline finite only for the ideal client, which sends no call that a queue would make too late */
    Reply call(Request request, double now, double deadline);

    /** A queue in front of a server whose capacity, in calls a second, changes with time. */
    static Dependency queued(DoubleUnaryOperator capacityAt) {
        return new Dependency() {
            private double free;

            @Override
            public Reply call(Request request, double now, double deadline) {
                double start = Math.max(now, free);
                if (start + request.work() > deadline) {
                    return Reply.NEVER;
                }
                free = start + 1 / capacityAt.applyAsDouble(start);
                return Reply.success(start + request.work());
            }
        };
    }

    /** Answers so many calls in each window of time, and the rest at once with an error. */
    static Dependency rationed(Interval trouble, double window, double quota) {
        return new Dependency() {
            private long current = -1;
            private int used;

            @Override
            public Reply call(Request request, double now, double deadline) {
                long index = (long) (now / window);
                used = index == current ? used + 1 : 1;
                current = index;
                return trouble.contains(now) && used > quota
                        ? Reply.failure(now + 0.001)
                        : Reply.success(now + request.work());
            }
        };
    }
}
