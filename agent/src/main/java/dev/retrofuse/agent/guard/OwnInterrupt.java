package dev.retrofuse.agent.guard;

/**
 * The interrupt that one deadline may send to the thread that set it. A thread has a single flag and may be inside
 * several timeouts, so they share it: it is cleared when the last one that has expired is withdrawn, and only if it was
 * one of them that set it.
 */
final class OwnInterrupt {
    /** How many expired deadlines have a claim on the thread's flag. It is also their lock. */
    private static final ThreadLocal<int[]> CLAIMS = ThreadLocal.withInitial(() -> new int[1]);

    private final Thread thread = Thread.currentThread();
    private final int[] claims = CLAIMS.get();
    private boolean withdrawn;
    private boolean sent;
    private boolean foundInterrupted;

    void send() {
        synchronized (claims) {
            if (!withdrawn) {
                foundInterrupted = claims[0] == 0 && thread.isInterrupted();
                sent = !foundInterrupted;
            }
            if (sent) {
                claims[0]++;
                thread.interrupt();
            }
        }
    }

    /**
     * After this, no interrupt of its own is set or will come. True if somebody else's came first; one that comes after
     * a deadline's cannot be told from it.
     */
    boolean withdraw() {
        synchronized (claims) {
            withdrawn = true;
            if (sent && --claims[0] == 0) {
                Thread.interrupted();
            } else if (sent) {
                // The body may have consumed the flag, which an outer deadline still needs.
                thread.interrupt();
            }
            return foundInterrupted || (claims[0] == 0 && thread.isInterrupted() && !sent);
        }
    }
}
