package dev.retrofuse.agent.bridge;

import org.jspecify.annotations.Nullable;

/**
 * An entry in the list of what calls could not give back, for lack of stack or heap. Another call or the timer does it
 * later. Each call makes its entry beforehand, and adding it takes only a monitor and field writes. That is written out
 * wherever it is needed, since a method for it could not be called.
 */
public final class Orphan {
    /** Guards the list, and each entry's {@link #listed} and {@link #next}. */
    public static final Object LOCK = new Object();

    @SuppressWarnings("NonFinalStaticField") // See above.
    public static volatile @Nullable Orphan first;

    /** A {@code Lease}, which the bridge cannot name. */
    public final Object lease;

    public boolean listed;
    public @Nullable Orphan next;

    public Orphan(Object lease) {
        this.lease = lease;
    }
}
