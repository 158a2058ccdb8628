package dev.retrofuse.benchmarks;

import dev.retrofuse.BreakerRegistry;
import dev.retrofuse.BreakerSnapshot;
import java.util.function.ToLongFunction;

/** Methods that do next to nothing, so that what is measured is the guard around them. */
public class Dependency {
    /** Made once, because filling in a stack trace would cost more than all that is measured. */
    private final IllegalStateException failure = new IllegalStateException("flaky");

    private String answer = "answer";

    public String bare() {
        return answer;
    }

    public String consecutive() {
        return answer;
    }

    public String windowed() {
        return answer;
    }

    public String timed() {
        return answer;
    }

    public String flaky(boolean fails) {
        return bareFlaky(fails);
    }

    public String bareFlaky(boolean fails) {
        if (fails) {
            throw failure;
        }
        return answer;
    }

    public String keyed(String host) {
        return answer;
    }

    public String down() {
        throw new IllegalStateException("down");
    }

    public String fallback() {
        return answer;
    }

    /** Fails a benchmark that has, by some mistake, measured an unguarded method. */
    static void checkCounted(String breaker, ToLongFunction<BreakerSnapshot> total) {
        if (total.applyAsLong(
                        BreakerRegistry.global().find(breaker).orElseThrow().snapshot())
                < 1000) {
            throw new IllegalStateException("the agent did not count the calls on " + breaker);
        }
    }
}
