package dev.retrofuse.demo;

import java.util.Locale;
import java.util.function.BiConsumer;

/** Prints as the outage goes: a line for each phase, and on it a mark for each request. */
final class Timeline implements BiConsumer<String, Answer> {
    private String phase = "";
    private long start;

    @Override
    public void accept(String now, Answer answer) {
        if (phase.isEmpty()) {
            start = System.nanoTime();
        }
        if (!now.equals(phase)) {
            phase = now;
            System.out.printf(Locale.ROOT, "%n%6.1fs  %-9s", (System.nanoTime() - start) / 1e9, phase);
        }
        System.out.print(answer.mark);
        System.out.flush();
    }
}
