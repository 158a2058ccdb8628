package dev.retrofuse.agent.jvm;

/** Guards the first use of a library on one of the app's threads. */
public final class Stacks {
    /** Some 40 KB of stack, which is more than the first weaving or the first flight recorder event takes. */
    private static final int FRAMES = 800;

    private Stacks() {}

    /** Overflows now if the stack is nearly full. Doing so later, in a class's initialiser, would break that class for good. */
    public static void requireRoom() {
        descend(FRAMES);
    }

    private static void descend(int frames) {
        if (frames > 0) {
            descend(frames - 1);
        }
    }
}
