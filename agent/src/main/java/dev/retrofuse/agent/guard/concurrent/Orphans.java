package dev.retrofuse.agent.guard.concurrent;

import dev.retrofuse.agent.bridge.Orphan;
import dev.retrofuse.agent.jvm.Log;

/** Releases the {@link Lease}s of calls that had no stack or heap left to do it themselves. */
public final class Orphans {
    private Orphans() {}

    /** One read if there are none, so whatever could be held up by an orphan calls it first. */
    public static void releaseAll() {
        while (Orphan.first != null && releaseOne()) {
            // Until none is left, or this thread has no room for it either.
        }
    }

    private static boolean releaseOne() {
        Orphan orphan;
        synchronized (Orphan.LOCK) {
            orphan = Orphan.first;
            if (orphan == null) {
                return false;
            }
            Orphan.first = orphan.next;
            orphan.next = null;
            orphan.listed = false;
        }
        try {
            ((Lease) orphan.lease).release();
        } catch (VirtualMachineError stillNoRoom) {
            synchronized (Orphan.LOCK) {
                if (!orphan.listed) {
                    orphan.listed = true;
                    orphan.next = Orphan.first;
                    Orphan.first = orphan;
                }
            }
            return false;
        } catch (RuntimeException | Error fault) {
            Log.fault("releasing what a call held", fault);
        }
        return true;
    }
}
