package dev.retrofuse.internal;

import java.util.BitSet;

/** The latest so many outcomes, as a ring of bits. */
final class CountWindow extends Window {
    private final int size;
    private final BitSet failedAt = new BitSet();
    private int next;
    private volatile boolean fullOfSuccesses;

    CountWindow(int size) {
        this.size = size;
    }

    @Override
    boolean isFullOfSuccesses() {
        return fullOfSuccesses;
    }

    @Override
    void add(boolean failed) {
        calls = Math.min(calls + 1, size);
        failures += (failed ? 1 : 0) - (failedAt.get(next) ? 1 : 0);
        failedAt.set(next, failed);
        next = (next + 1) % size;
        fullOfSuccesses = failures == 0 && calls == size;
    }
}
