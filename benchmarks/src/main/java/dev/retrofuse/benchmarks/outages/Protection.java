package dev.retrofuse.benchmarks.outages;

import java.util.function.Consumer;

/** What stands between one app and the dependency. */
interface Protection {
    /** Runs one of the two, now or later. A call that is admitted is given what to tell of its end. */
    void ask(Consumer<Consumer<Reply.Kind>> admitted, Runnable refused);
}
