package dev.retrofuse.agent.guard.timeout;

/**
 * The interrupt that one deadline may send to the thread that set it. A thread has a single flag and may be inside
 * several timeouts, so they share it: it is cleared when the last one that has expired is withdrawn, and only if it was
 * one of them that set it.
 */
final class OwnInterrupt implements Interruption {
    /** How many expired deadlines have a claim on the thread's flag. It is also their lock. */
    private static final ThreadLocal<int[]> CLAIMS = ThreadLocal.withInitial(() -> new int[1]);

    private final Thread thread = Thread.currentThread();
    private final int[] claims = CLAIMS.get();
    private boolean withdrawn;
    private boolean sent;
    private boolean foundInterrupted;

    @Override
    public void send() {
        synchronized (claims) {
            if (!withdrawn) {
                foundInterrupted = claims[0] == 0 && thread.isInterrupted();
                if (!foundInterrupted && !sent) {
                    sent = true;
                    claims[0]++;
                    thread.interrupt();
                }
            }
        }
    }

    @Override
    public boolean withdraw() {
        synchronized (claims) {
            boolean givesUpClaim = sent && !withdrawn;
            withdrawn = true;
            if (givesUpClaim && --claims[0] > 0) {
                // The body may have consumed the flag, which an outer deadline still needs.
                thread.interrupt();
            } else if (givesUpClaim && thread.equals(Thread.currentThread())) {
                Thread.interrupted();
            }
            return foundInterrupted || (claims[0] == 0 && thread.isInterrupted() && !sent);
        }
    }

    @Override
    public void release() {
        if (!withdrawn) {
            withdraw();
        }
    }
}
